// Shows what the sanitizers and the compiler's warnings say about a failed C or C++ program.

/** @typedef {{file?: string, line: number}} SourceLine */
/** @typedef {{cause: string, location?: SourceLine, message?: string}} Finding */
/** @typedef {{location: SourceLine, message: string, flag: string}} CompilerWarning */

/** @param {SourceLine} location */
function formatLocation({ file, line }) {
  return file ? `line ${line} of ${file}` : `line ${line}`;
}

/**
 * The source that a location lies in. A location names its file only if there are several.
 * @param {SourceLine} location
 * @param {Source[]} sources
 */
function sourceAt({ file }, sources) {
  const matches = sources.filter(({ name }) => !file || `/${name}`.endsWith(`/${file}`));
  return matches.length === 1 ? matches[0] : undefined;
}

/**
 * The line of the file `name` on which the sanitizers found a fault, or 0.
 * @param {Details} details
 * @param {string} name
 */
function findingLine({ finding, sources }, name) {
  const location = finding?.location;
  return location && sourceAt(location, sources)?.name === name ? location.line : 0;
}

/**
 * Quotes the code at a location, if the page has it.
 * @param {SourceLine | undefined} location
 * @param {Source[]} sources
 */
function quotedCode(location, sources) {
  if (!location) return null;
  const code = splitLines(sourceAt(location, sources)?.text ?? "")[location.line - 1]?.trim();
  return code && element("code", "quoted-code", code);
}

/** @param {Details} details */
function findingView({ finding, sources }) {
  if (!finding) return null;
  const { cause, location, message } = finding;
  const sentence = capitalize(cause) + (location ? ` at ${formatLocation(location)}` : "");
  return section(
    "Where it went wrong",
    "found by the compiler's sanitizers",
    element(
      "div",
      "finding",
      element("p", "", element("strong", "", sentence)),
      quotedCode(location, sources),
      message && element("p", "soft", message),
    ),
  );
}

/** @param {Details} details */
function compilerWarningsView({ compiler_warnings: warnings, sources }) {
  if (!warnings?.length) return null;
  const items = warnings.map(({ location, message, flag }) =>
    element(
      "div",
      "compiler-warning",
      element("p", "", `${capitalize(formatLocation(location))}: ${message} `, element("small", "", flag)),
      quotedCode(location, sources),
    ),
  );
  return section("Compiler warnings", "these may explain the failure", items);
}
