// Prints what the trace importer of Chromium's DevTools makes of a trace.
// Usage: node read_trace.mjs FOLDER_OF_THE_PACKAGE TRACE.json
import fs from 'node:fs';
import {pathToFileURL} from 'node:url';

// The importer needs this, which Debian 12's Node.js lacks.
URL.parse ??= (text, base) => URL.canParse(text, base) ? new URL(text, base) : null;

const [engine, file] = process.argv.slice(2);
await import(pathToFileURL(`${engine}/analyze-trace.mjs`));  // it supplies what a browser would
const {TraceModel} = await import(pathToFileURL(`${engine}/models/trace/trace.js`));

const model = TraceModel.Model.createWithAllHandlers();
await model.parse(JSON.parse(fs.readFileSync(file)).traceEvents);
const {Meta, Renderer, Flows} = model.parsedTrace().data;

// A slice that does not nest is left out of its thread's tree.
const slices = [];
for (const [pid, {threads}] of Renderer.processes) {
  for (const thread of threads.values()) {
    for (const pending = [...thread.tree?.roots ?? []]; pending.length > 0;) {
      const {entry, children} = pending.pop();
      pending.push(...children);
      const device = Meta.processNames.get(pid).args.name;
      slices.push({device, row: thread.name, cat: entry.cat, node: entry.args.name, dur: entry.dur});
    }
  }
}
console.log(JSON.stringify({slices, flows: Flows.flows.map(flow => flow.map(e => e.args?.name))}));
