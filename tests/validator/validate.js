// Prints the Khronos validator's errors for each .glb or .gltf file, as one line of JSON.
// usage: node validate.js FILE...
const fs = require("node:fs/promises");
const path = require("node:path");
const validator = require("gltf-validator");

const ERROR = 0;

async function errorsIn(file) {
  const read = async (name) => new Uint8Array(await fs.readFile(name));
  const report = await validator.validateBytes(await read(file), {
    maxIssues: 0,
    externalResourceFunction: (uri) => read(path.join(path.dirname(file), decodeURIComponent(uri))),
  });
  return report.issues.messages.filter((message) => message.severity === ERROR);
}

async function main() {
  for (const file of process.argv.slice(2)) {
    console.log(JSON.stringify(await errorsIn(file)));
  }
}

main();
