// Compresses arrays with the encoders of meshoptimizer and Draco, which share no code with Luxkiln's
// own decoding. Reads a list of jobs as JSON, and prints a list of results. Bytes are in base64.
const fs = require("node:fs");

const bytesOf = (text) => new Uint8Array(Buffer.from(text, "base64"));
const floatsOf = (text) => new Float32Array(bytesOf(text).buffer);
const textOf = (bytes) => Buffer.from(bytes).toString("base64");

// Gives the stream, and what meshoptimizer's own decoder makes of it.
async function meshopt({ data, count, byteStride, mode, filter, bits, version }) {
  const { MeshoptEncoder: encoder, MeshoptDecoder: decoder } = await import("meshoptimizer");
  await Promise.all([encoder.ready, decoder.ready]);
  const filters = { OCTAHEDRAL: "Oct", QUATERNION: "Quat", EXPONENTIAL: "Exp", COLOR: "Color" };
  const plain = filters[filter]
    ? encoder[`encodeFilter${filters[filter]}`](floatsOf(data), count, byteStride, bits)
    : bytesOf(data);
  const stream =
    mode === "ATTRIBUTES"
      ? encoder.encodeVertexBufferLevel(plain, count, byteStride, 3, version)
      : encoder.encodeGltfBuffer(plain, count, byteStride, mode);
  const decoded = new Uint8Array(count * byteStride);
  decoder.decodeGltfBuffer(decoded, count, byteStride, stream, mode, filter);
  return { stream: textOf(stream), decoded: textOf(decoded) };
}

// Gives the stream, and the id of each attribute in it.
async function draco({ indices, attributes }) {
  const library = await require("draco3dgltf").createEncoderModule();
  const [builder, mesh, encoder] = [new library.MeshBuilder(), new library.Mesh(), new library.Encoder()];
  builder.AddFacesToMesh(mesh, indices.length / 3, new Uint32Array(indices));
  const ids = {};
  for (const [name, rows] of Object.entries(attributes)) {
    const kind = library[name] ?? library.GENERIC;
    const values = new Float32Array(rows.flat());
    ids[name] = builder.AddFloatAttributeToMesh(mesh, kind, rows.length, rows[0].length, values);
    encoder.SetAttributeQuantization(kind, name === "POSITION" ? 14 : 6);
  }
  const output = new library.DracoInt8Array();
  const length = encoder.EncodeMeshToDracoBuffer(mesh, output);
  return { stream: textOf(Uint8Array.from({ length }, (_, i) => output.GetValue(i))), ids };
}

const jobs = JSON.parse(fs.readFileSync(0, "utf8"));
Promise.all(jobs.map((job) => (job.attributes ? draco(job) : meshopt(job)))).then((results) =>
  console.log(JSON.stringify(results)),
);
