"""Point lists as spreadsheets, scripts and people save them."""

import unittest

from support.box_scenes import Scene, floor
from test_uvs import Case


class PointLists(Case):
    def setUp(self):
        super().setUp()
        # Only the point (0.5, 0, 2.25) is on this floor, so a misread one gives nan.
        self.bake(Scene(Floor=floor(0.1, 0.5, 2.25)), "--threads=1")

    def sample(self, text, status=0, encoding="utf-8"):
        (self.folder / "points.csv").write_bytes(text.encode(encoding))
        done = self.luxkiln("sample", "out", "points.csv", status=status)
        return done.stderr if status else done.stdout.splitlines()

    def test_titles_and_other_separators(self):
        for text, separator in [
            ("2024 survey, hall\r\n\r\nBy:,Ann\r\nx,y,z,nx,ny,nz\r\n0.5,0,2.25,0,1,0\r\n", ","),
            ("sep=;\nplace;;;way;;\nx;y;z;nx;ny;nz\n0.5;0;2.25;0;1;0", ";"),
            ("# made by a script\n# nx ny nz x y z\n0 1 0  5e-1 0 2.25\n", " "),
            ("#,x,y,z,nx,ny,nz\n1,0.5,0,2.25,0,1,0", ","),
            ("  0.5 0 2.25 0 1 0\n", " "),
            ("# my points\n0.5,0,2.25,0,1,0\n# the end", ","),
            ("x,y,z,nx,ny,nz\n0.5,0,2.25,0,1,0,", ","),
        ]:
            with self.subTest(text):
                self.assertAlmostEqual(float(self.sample(text)[-1].split(separator)[-1]), 3.14, 2)

    def test_decimal_commas_come_back(self):
        for text in "0,5;0;2,25;0;1;0", "x\ty\tz\tnx\tny\tnz\n0,5\t0\t2,25\t0\t1\t0":
            self.assertRegex(self.sample(text)[-1], r"0([;\t]3,14\d*){3}$")

    def test_doubtful_lists_name_their_cause(self):
        for text, cause in [
            ("Hall\n\nx;y;z;nx;ny;nz\n0.5;0;1,250;0;1;0", 'line 4: z is "1,250".* decimal mark'),
            ("1.000,5;0;0;0;1;0", '"1.000,5"'),
            ('"1,250",0,0,0,1,0', '"1,250"'),
            ("Hall\nx,y,z\n0,0,0", "line 2: .* named nx"),
            ("Hall\n0.5,0,2.25,0,1,0", "line 1: the header"),
            ("0.5,0,2.25,0,1,0\nx,y,z,nx,ny,nz\n0.5,0,2.25,0,1,0", 'line 2: x is "x"'),
        ]:
            self.assertRegex(self.sample(text, status=1), cause)
        self.assertIn("UTF-16", self.sample("0,0,0,0,1,0", status=1, encoding="utf-16"))


if __name__ == "__main__":
    unittest.main()
