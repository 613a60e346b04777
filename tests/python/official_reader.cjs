// Prints what MCAP's own library reads of a file: from its start, and by its index if it has one.
const fs = require("fs");
const { McapIndexedReader, McapStreamReader } = require("@mcap/core");
const { decompress } = require("fzstd");

const bytes = new Uint8Array(fs.readFileSync(process.argv[2]));
const decompressHandlers = { zstd: (packed) => decompress(packed) };

async function main() {
  const stream = new McapStreamReader({ decompressHandlers, validateCrcs: true });
  stream.append(bytes);
  const topics = new Map();
  const streamed = [];
  const summary = (message) => [
    topics.get(message.channelId), Buffer.from(message.data).toString("latin1").split("\n")[0]];
  for (let record; (record = stream.nextRecord()); ) {
    if (record.type === "Channel") topics.set(record.id, record.topic);
    if (record.type === "Message") streamed.push(summary(record));
  }
  const result = { streamed };
  if (stream.done()) {
    const readable = {
      size: async () => BigInt(bytes.length),
      read: async (at, count) => bytes.slice(Number(at), Number(at + count)),
    };
    const reader = await McapIndexedReader.Initialize({ readable, decompressHandlers });
    result.counted = Number(reader.statistics.messageCount);
    result.indexed = [];
    for await (const message of reader.readMessages()) result.indexed.push(summary(message));
  }
  console.log(JSON.stringify(result));
}
main();
