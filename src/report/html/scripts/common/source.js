// Shows a source with line numbers. The colouring is a guess from a few patterns, and changes no text.

const KEYWORDS = new Set(
  `and as async auto await bool boolean break case catch char class const constexpr continue def default
  defer del do double elif else enum except extends false False final finally float fn for from fun func
  function global if impl implements import in int interface is lambda let long loop match mod mut
  namespace new None nonlocal not null nullptr or package pass private protected pub public raise range
  return self short static struct switch template this throw throws trait true True try type typedef
  typename unsigned use using val var void when where while with yield`.split(/\s+/),
);

/** The groups are a comment, a quoted text, a number and a word. */
const TOKENS = {
  python:
    /(#.*)|("""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)|(\d[\w.]*)|(\w+)/g,
  javascript:
    /(\/\/.*|\/\*[^]*?(?:\*\/|$))|("(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|`[^`]*`?)|(\d[\w.]*)|(\w+)/g,
  other:
    /(\/\/.*|\/\*[^]*?(?:\*\/|$))|("(?:\\.|[^"\\\n])*"?|'(?:\\.\w{0,4}|[^'\\\n])')|(\d\w*(?:\.\d+)?)|(#\w+|\w+)/g,
};

/**
 * @param {string} text
 * @param {string} language
 * @returns {Child[][]} The pieces of each line.
 */
function coloured(text, language) {
  /** @type {Child[][]} */
  const lines = [[]];
  /** @type {(piece: string, kind: string) => void} */
  const add = (piece, kind) =>
    piece.split("\n").forEach((part, at) => {
      if (at > 0) lines.push([]);
      lines[lines.length - 1].push(kind && part ? element("span", kind, part) : part);
    });
  const pattern = language.startsWith("py")
    ? TOKENS.python
    : language === "javascript"
      ? TOKENS.javascript
      : TOKENS.other;
  let done = 0;
  for (const { 0: token, 1: comment, 2: quoted, 4: word, index } of text.matchAll(pattern)) {
    if (word && !KEYWORDS.has(word) && word[0] !== "#") continue;
    add(text.slice(done, index), "");
    add(token, comment ? "comment" : quoted ? "quoted" : word ? "keyword" : "literal");
    done = index + token.length;
  }
  add(text.slice(done), "");
  return lines;
}

/**
 * @param {Source} source
 * @param {string} language
 * @param {number} blamed The line to mark, or 0.
 */
function sourceView({ name, text, truncated }, language, blamed) {
  const lines = coloured(linesOf(text).join("\n"), language).map((pieces, at) =>
    // The number is drawn by the style sheet, so that a copy of the source does not hold it.
    element(
      "span",
      { class: at + 1 === blamed ? "line blamed" : "line", "data-number": at + 1 },
      pieces,
      "\n",
    ),
  );
  return element(
    "figure",
    "panel source",
    element("figcaption", "", name, element("span", "soft", counted(lines.length, "line"))),
    scroller(
      "",
      name,
      element("pre", { style: `--digits: ${String(lines.length).length}` }, lines),
    ),
    truncated && element("p", "cut", "The rest of this file is left out."),
  );
}

/**
 * The line of a source that a crash or the compiler's first error names, or 0.
 * @param {Verdict} verdict
 * @param {Work} work
 * @param {string} name
 */
function blamedLine(verdict, { reason, compiler_message, sources }, name) {
  /** @param {string | undefined} file */
  const isThis = (file) => sources.length === 1 || `/${name}`.endsWith(`/${file}`);
  if (verdict === "RE") {
    const [, line, file] = /\bline (\d+)(?: of (\S+?)[:;,]?(?: |$))?/.exec(reason) ?? [];
    return isThis(file) ? Number(line ?? 0) : 0;
  }
  if (verdict !== "CE") return 0;
  // In turn: gcc, javac and kotlinc; rustc; Python.
  const place =
    /^(.+?):(\d+)(?::\d+)?: (?:fatal )?error|^error.*\n *--> (.+?):(\d+)|File "(.+?)", line (\d+)/m;
  const [, file, line] = place.exec(compiler_message?.text ?? "")?.filter(Boolean) ?? [];
  return `/${name}`.endsWith(`/${file}`) ? Number(line) : 0;
}

/**
 * @param {Submission} submission
 * @param {Work} work
 */
function sourcesView({ verdict, language }, work) {
  return work.sources.map((it) => sourceView(it, language, blamedLine(verdict, work, it.name)));
}
