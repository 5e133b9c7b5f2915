"""The Khronos validator on the model of a bake."""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path

from support.awkward_model import bake, write_awkward_model


def errors_in(path):
    command = ["node", Path(__file__).with_name("validate.js"), path]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


class Validator(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.source = write_awkward_model(self.folder)

    def test_the_validator_finds_a_wrong_bound(self):
        document = json.loads(self.source.read_text())
        document["accessors"][0]["max"][0] += 1
        self.source.write_text(json.dumps(document))
        self.assertIn("ACCESSOR_MAX_MISMATCH", [error["code"] for error in errors_in(self.source)])

    def test_a_valid_model_stays_valid_through_two_bakes(self):
        model = self.source
        self.assertEqual(errors_in(model), [])
        for name in ("first", "second"):
            model = self.folder / name / bake(model, self.folder / name)["model"]
            self.assertEqual(errors_in(model), [])


if __name__ == "__main__":
    unittest.main()
