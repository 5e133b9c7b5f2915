"""The benchmark's arithmetic and verdicts, against values worked by hand."""

import sys
import unittest
from dataclasses import replace
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from bench import curve, limits, race
from bench.programs import Bake, BenchError, Score, run
from bench.results import Verdict

CYCLES = [(100, 0.16), (400, 0.04), (1600, 0.03)]
VERSIONS = curve.Versions("5.3.1", "2.5.1")
POINT = curve.Point(bpy="5.3.1", oidn="2.5.1", error=0.1, bias=0, atlas_texels=1000, fill=0.5)


def our_bake(seconds, error, bias=0.0, gigabytes=1.0):
    return Bake(error, bias, 1000, 0.5, seconds, gigabytes)


def failures(rows):
    return [row.what for row in rows if row.failed]


class SpeedUp(unittest.TestCase):
    def expect(self, error, factor, bound, cycles=CYCLES):
        gain = curve.speed_up(cycles, 10, error)
        self.assertAlmostEqual(gain.factor, factor)
        self.assertEqual(gain.bound, bound)

    def test_between_points_follows_a_power_law(self):
        # Error falls as 1 / time here. A straight line on linear axes would give 30.
        self.expect(0.08, 20, "")
        self.expect(0.05, 32, "")

    def test_on_each_point(self):
        self.expect(0.16, 10, "")
        self.expect(0.04, 40, "")
        self.expect(0.03, 160, "")

    def test_below_the_curve_stops_at_its_end(self):
        self.expect(0.001, 160, "at least")
        self.assertEqual(str(curve.speed_up(CYCLES, 10, 0.001)), "at least 160.0×")

    def test_above_the_curve_proves_no_target(self):
        self.expect(0.2, 10, "at most")
        self.assertFalse(curve.speed_up(CYCLES, 1, 0.2).reaches(20))

    def test_the_first_crossing_counts(self):
        self.expect(0.08, 20, "", [(100, 0.16), (400, 0.04), (1600, 0.09)])


class TimeFit(unittest.TestCase):
    def test_line_through_two_bakes_plus_denoising(self):
        line = curve.fit_time((1, 7), (5, 15), denoising=3)
        self.assertEqual((line.fixed, line.per_sample, line.seconds(32)), (8, 2, 72))

    def test_set_up_time_is_never_negative(self):
        line = curve.fit_time((1, 1), (5, 15), denoising=0)
        self.assertEqual((line.fixed, line.per_sample), (0, 3))

    def test_a_falling_line_is_refused(self):
        with self.assertRaises(BenchError):
            curve.fit_time((1, 9), (5, 8), denoising=0)


class ConvergedError(unittest.TestCase):
    def test_noise_is_taken_out(self):
        # A floor of 0.12 under noise of 0.18, then of 0.09.
        self.assertAlmostEqual(curve.converged_error((0.12**2 + 0.18**2) ** 0.5, 0.15), 0.12)

    def test_it_lies_between_zero_and_the_measured_error(self):
        self.assertEqual(curve.converged_error(0.3, 0.1), 0)
        self.assertEqual(curve.converged_error(0.09, 0.1), 0.1)


class Staleness(unittest.TestCase):
    def faulty(self, points, texels=1000, fill=0.5):
        return list(curve.faults(points, (32, 128), VERSIONS, Score(0, 0, texels, fill)))

    def test_small_changes_of_uvs_are_fine(self):
        self.assertEqual(self.faulty({32: POINT, 128: POINT}, 1040, 0.48), [])

    def test_large_changes_of_uvs_are_not(self):
        for texels, fill in ((1060, 0.5), (940, 0.5), (1000, 0.53), (1000, 0.47)):
            self.assertEqual(self.faulty({32: POINT, 128: POINT}, texels, fill), [32, 128])

    def test_other_versions(self):
        self.assertEqual(self.faulty({32: replace(POINT, bpy="5.2.0"), 128: POINT}), [32])
        self.assertEqual(self.faulty({32: POINT, 128: replace(POINT, oidn="2.4.0")}), [128])

    def test_missing_points(self):
        self.assertEqual(self.faulty({32: POINT}), [128])

    def test_the_stored_curves_can_be_read(self):
        self.assertGreater(curve.load_curves()["atrium"][32].error, 0)


class Verdicts(unittest.TestCase):
    def rows(self, converged=None, **ours):
        theirs = [race.CyclesBake(n, *p) for n, p in zip((32, 128, 512), CYCLES, strict=True)]
        return race.rows_against_cycles(ours, theirs, converged)

    def test_draft(self):
        self.assertEqual(failures(self.rows(draft=our_bake(10, 0.16))), [])
        self.assertEqual(failures(self.rows(draft=our_bake(10.1, 0.16))), ["draft: time"])
        self.assertEqual(failures(self.rows(draft=our_bake(10, 0.161))), ["draft: error"])

    def test_standard(self):
        self.assertEqual(failures(self.rows(standard=our_bake(80, 0.02))), [])
        self.assertEqual(failures(self.rows(standard=our_bake(81, 0.02))), ["standard: speed-up"])
        self.assertEqual(failures(self.rows(standard=our_bake(1, 0.031))), ["standard: error"])

    def test_high_and_its_fall_back(self):
        self.assertEqual(failures(self.rows(high=our_bake(99, 0.022))), [])
        self.assertEqual(failures(self.rows(high=our_bake(99, 0.023))), ["high: error"])
        self.assertEqual(failures(self.rows(0.019, high=our_bake(99, 0.023))), [])
        self.assertEqual(failures(self.rows(0.017, high=our_bake(99, 0.023))), ["high: error"])

    def test_bias_order_and_memory(self):
        good = {"standard": our_bake(1, 0.03, gigabytes=2), "high": our_bake(2, 0.03, -0.01)}
        bad = {"standard": our_bake(1, 0.03, gigabytes=2.1), "high": our_bake(2, 0.031, -0.011)}
        self.assertEqual(failures(race.rows_of_our_own("town", good)), [])
        self.assertEqual(
            failures(race.rows_of_our_own("town", bad)),
            ["high: bias", "error by quality", "standard: peak memory"],
        )

    def test_nothing_is_met_against_a_faulty_curve(self):
        rows = self.rows(standard=our_bake(1, 0.02))
        self.assertEqual({row.verdict for row in race.distrust(rows, {})}, {Verdict.MET})
        doubted = race.distrust(rows, {512: "not measured"})
        self.assertEqual([row.verdict for row in doubted], [Verdict.UNPROVEN] * 3)
        self.assertEqual(len(failures(doubted)), 3)

    def test_the_ray_target_is_for_two_cards(self):
        self.assertEqual(limits.traversal_row("NVIDIA H200", 2.9e9).verdict, Verdict.MET)
        self.assertEqual(limits.traversal_row("NVIDIA H100 HBM3", 2.7e9).verdict, Verdict.MISSED)
        self.assertEqual(limits.traversal_row("Radeon", 1e9).verdict, Verdict.NONE)


class Processes(unittest.TestCase):
    def test_peak_memory_is_each_childs_own(self):
        large = run(sys.executable, "-c", "print(len(b'x' * 200_000_000))")
        small = run(sys.executable, "-c", "pass")
        self.assertEqual(large.output, "200000000\n")
        self.assertTrue(small.gigabytes < 0.1 < 0.2 < large.gigabytes < 0.3)

    def test_a_failure_carries_the_childs_message(self):
        with self.assertRaisesRegex(BenchError, "status 1:\nno light"):
            run(sys.executable, "-c", "raise SystemExit('no light')")


if __name__ == "__main__":
    unittest.main()
