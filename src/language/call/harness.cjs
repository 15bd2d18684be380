// Loads a submission as a module, evaluates one call, and writes what came of it to a file.
// `mod.rs` describes the arguments, and `outcome.rs` the file.
"use strict";

const { readFileSync, writeFileSync, writeSync } = require("fs");
const Module = require("module");
const path = require("path");
const { inspect, types } = require("util");

const CALL_FILE = "<call>";
// A call may spell these as Python does.
const ALIASES = { True: true, False: false, None: null };
const [outcomeName, maxDepth, maxBytes, call, , mainFile] = process.argv.splice(2);
const expression = call.replace(/;$/, "");
const outcomePath = path.resolve(outcomeName);
const exit = process.exit.bind(process);
const quote = JSON.stringify;

const WORD = /[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;
const words = [...new Set(expression.match(WORD))];
// The built-ins that the call uses, as they are before the submission is loaded.
const builtIns = new Map(
  words
    .filter((name) => Object.hasOwn(globalThis, name) && isVariable(name))
    .map((name) => [name, globalThis[name]])
    .filter(([, value]) => Object(value) === value),
);

let room = Number(maxBytes);
const enclosing = new Set();

/** Writes a value as a literal, by its real type and without calling any of its methods. */
function literal(value) {
  if (typeof value !== "object" || value === null) {
    const text = scalar(value);
    room -= text.length;
    return text;
  }
  if (enclosing.has(value) || enclosing.size >= Number(maxDepth)) return "...";
  enclosing.add(value);
  const text = container(value);
  enclosing.delete(value);
  return text;
}

function scalar(value) {
  switch (typeof value) {
    case "string":
      return quote(value);
    case "bigint":
      return `${value}n`;
    case "number":
      // JavaScript would round the last digits of a large whole number.
      return String(Number.isInteger(value) && Math.abs(value) < 1e21 ? BigInt(value) : value);
    case "function":
    case "symbol":
      return `<${typeof value}>`;
    default:
      return String(value);
  }
}

function container(value) {
  if (types.isProxy(value)) return "<Proxy object>";
  const property = (key) => {
    const descriptor = Object.getOwnPropertyDescriptor(value, key);
    return descriptor?.get ? "<getter>" : literal(descriptor?.value);
  };
  if (Array.isArray(value)) return `[${joined(Array.prototype.keys.call(value), property)}]`;
  if (types.isSet(value)) return `new Set([${joined(Set.prototype.values.call(value), literal)}])`;
  if (types.isMap(value)) return `new Map([${joined(Map.prototype.entries.call(value), entry)}])`;
  const tag = Object.prototype.toString.call(value).slice("[object ".length, -1);
  if (tag !== "Object") return `<${tag} object>`;
  return `{${joined(Object.keys(value), (key) => `${literal(key)}: ${property(key)}`)}}`;
}

function entry([key, value]) {
  return `[${literal(key)}, ${literal(value)}]`;
}

function joined(items, write) {
  const texts = [];
  for (const item of items) {
    if (room < 0) {
      texts.push("...");
      break;
    }
    room -= 2;
    texts.push(write(item));
  }
  return texts.join(", ");
}

function finish(outcome, code = 0) {
  writeFileSync(outcomePath, `${outcome.slice(0, Number(maxBytes) + 1)}\n`);
  exit(code);
}

/** Reports an error as Node would, without the frames of this script and of the call. */
function fail(outcome, error) {
  const isOurs = (line) =>
    /^\s+at /.test(line) && [__filename, CALL_FILE, "node:"].some((name) => line.includes(name));
  const report = types.isNativeError(error) ? String(error.stack) : `Uncaught ${inspect(error)}`;
  const lines = report.split("\n").filter((line) => !isOurs(line));
  writeSync(2, `\n${lines.join("\n")}\n\nNode.js ${process.version}\n`);
  finish(outcome, 1);
}

/** Returns the submission's exports, and a function that evaluates code in its top-level scope. */
async function load(file) {
  if (file.endsWith(".mjs")) {
    // The grader has added this export to the file.
    const { __graderEvaluate, ...exported } = await import(require("url").pathToFileURL(file));
    return { exported: [exported, exported.default], evaluate: __graderEvaluate };
  }
  const loaded = new Module(file, module);
  loaded.filename = file;
  loaded.paths = Module._nodeModulePaths(path.dirname(file));
  require.cache[file] = loaded;
  const source = `${readFileSync(file, "utf8")}\n;return (__graderCode) => eval(__graderCode);`;
  const evaluate = loaded._compile(source, file);
  // A script may return before its last line.
  return { exported: [loaded.exports], evaluate: typeof evaluate === "function" ? evaluate : eval };
}

/** The exports and aliases that the call mentions, by name. */
function namesForCall(exported) {
  const names = {};
  for (const name of words) {
    if (Object.hasOwn(ALIASES, name)) names[name] = ALIASES[name];
    for (const holder of exported) {
      if (typeof holder === "function" && holder.name === name) names[name] = holder;
      else if (Object.prototype.propertyIsEnumerable.call(holder ?? {}, name)) names[name] = holder[name];
    }
  }
  return new Map(Object.entries(names).filter(([name]) => canBeDeclared(name)));
}

function canBeDeclared(name) {
  return compiles(`"use strict"; let ${name};`);
}

/** Whether the call uses `name` as a variable. A string or a property could be a reserved word. */
function isVariable(name) {
  const changed = expression.replace(WORD, (word) => (word === name ? "enum" : word));
  return canBeDeclared(name) && !compiles(`async () => (${changed}\n)`);
}

function isCalled(name) {
  return new RegExp(`(?<![\\w$.])${name}\\s*\\(`).test(expression);
}

/**
 * Returns the names to pass to the call, and the built-in that stands in for the submission's
 * function if the call uses nothing that the submission defines.
 */
function scopeForCall({ exported, evaluate }) {
  const names = namesForCall(exported);
  const valueOf = (name) => {
    try {
      return names.has(name) ? names.get(name) : evaluate(name);
    } catch {
      return undefined;
    }
  };
  // A leftover such as `let String = "a"` must not hide a built-in that the call calls.
  const called = [...builtIns.keys()].filter(isCalled);
  for (const name of called) {
    if (typeof valueOf(name) !== "function") names.set(name, builtIns.get(name));
  }
  const isOwn = (name) =>
    !Object.hasOwn(ALIASES, name) &&
    !["NaN", "Infinity"].includes(name) &&
    canBeDeclared(name) &&
    ![undefined, builtIns.get(name)].includes(valueOf(name)) &&
    isVariable(name);
  const [builtIn] = [...called, ...builtIns.keys()];
  return { names, standIn: builtIn && !words.some(isOwn) ? builtIn : undefined };
}

function compiles(code) {
  try {
    new Function(code);
    return true;
  } catch {
    return false;
  }
}

/** The name that is not defined, if it is the call itself that uses one. */
function missingName(error) {
  if (!(error instanceof ReferenceError)) return undefined;
  const [, name, frame] = /^ReferenceError: (\S+) is not defined\n(.*)/.exec(error.stack) ?? [];
  return frame?.includes(CALL_FILE) ? name : undefined;
}

function classNames(error) {
  const names = [];
  let prototype = Object(error);
  while ((prototype = Object.getPrototypeOf(prototype))) names.push(prototype.constructor?.name);
  return names.join(" ");
}

async function main() {
  if (!compiles(`async () => (${expression}\n)`)) finish("!bad-call");
  if (!mainFile) return;

  let submission;
  process.exit = () => finish("!exited-on-load");
  process.on("beforeExit", () => finish("!unsettled"));
  try {
    submission = await load(path.join(__dirname, mainFile));
  } catch (error) {
    fail("!failed-on-load", error);
  }

  let value;
  process.exit = () => finish("!exited");
  let scope;
  try {
    scope = scopeForCall(submission);
    const parameters = [...scope.names.keys()].join(", ");
    const code = `async (${parameters}) => (${expression}\n)\n//# sourceURL=${CALL_FILE}`;
    value = await submission.evaluate(code)(...scope.names.values());
  } catch (error) {
    const name = missingName(error) ?? scope?.standIn;
    if (name) finish(`!missing ${name}`);
    fail(`!raised ${classNames(error)}`, error);
  }
  finish(scope.standIn ? `!missing ${scope.standIn}` : literal(value));
}

main();
