// Regular expressions mean what they mean to java.util.regex, or are refused.
import assert from "node:assert/strict";
import { test } from "node:test";
import { collapsed, file, output, run } from "../support/program.js";

const withFrames = (names) =>
  file("perf", names.map((name, i) => `a 1 ${i}.0: 1 cycles:\n\t1 ${name} (/x)\n\n`).join(""));

/** An expression, names that it matches, and names that it does not, as JDK 25 has them. */
const MEANINGS = [
  ["[a-z&&[^e]]", "b", "e & b]"],
  ["[a-f&&c-z&&[^d]]+", "cef", "a d g"],
  ["[a[b]]", "a b", "a] [ b]"],
  ["[^a[b]]", "c", "a b"],
  ["[^a-c&&b-d]", "a d", "b c"],
  ["[]a][^]a]", "]b ab", "a] aa"],
  ["[\\w-.]+[a-[x]]", "a-.- bx", "a,a ab"],
  ["[^\\W\\d]", "a _", "1 é -"],
  ["\\p{Alpha}\\p{Digit}\\P{Punct}", "a1b", "é1b a1$"],
  ["\\p{Lower}\\p{Upper}", "aB", "éB AB"],
  ["\\p{javaLowerCase}\\p{javaUpperCase}", "aB éÉ ªB", "AB ab"],
  ["\\p{javaJavaIdentifierStart}\\p{javaJavaIdentifierPart}*", "$é1", "1a a-b"],
  ["\\pL\\p{IsLu}\\p{IsGreek}", "éÉα", "éÉa"],
  ["\\u00e9\\uD83D\\uDE00\\x41\\x{3b1}", "é😀Aα", "u00e9"],
  ["\\0101\\0611\\075", "A11=", "A1="],
  ["a\\hb\\V", "a\u00a0bc", "ahbc"],
  ["\\Qa.b\\E+[\\Q^]\\E]", "a.bb^ a.b]", "axb^ a.ba"],
  ["\\Qa+", "a+", "aa"],
  ["(?i)aé[b-d]\\p{Lower}", "AéCZ", "AÉCZ"],
  ["(?i)[^k]", "\u212a", "k K"],
  ["(a(?i)b|c)d", "aBd Cd", "Abd cD"],
  ["(?x) a [b c] + # comment", "abc", "a ab#"],
  ["(?m)^a$", "a", "b"],
  ["a.b", "a-b", "a\u0085b"],
  ["(?s)a.b", "a\u0085b", "ab"],
  [".*\\bb\\B.*", "a.bc", "abc a.b"],
  ["(a)\\11(?<n>b)\\k<n>", "aa1bb", "aa1b"],
  ["a++a|(?>b|bc)d", "bd", "aa bcd"],
  ["(?!ab)\\w{2,3}?(?<=c|dd)", "ac add", "abc ad"],
  ["a]}", "a]}", "a"],
];

test("expressions match as in Java", () => {
  for (const [expression, ...lists] of MEANINGS) {
    const [matches, others] = lists.map((list) => list.split(" "));
    const kept = Object.keys(collapsed(withFrames([...matches, ...others]), "-I", expression));
    assert.deepEqual(kept.sort(), matches.sort(), expression);
  }
});

test("what would not is refused, with its name and another way", () => {
  const input = withFrames(["a"]);
  for (const [expression, message] of [
    ["[[:alpha:]]", /\[:name:\].*\\p\{Alpha\}/],
    ["(?U)\\w", /\(\?U\) is not.*\\p\{L\}/],
    ["(?iu)é", /\(\?u\) is not.*both cases/],
    ["(?d).", /\(\?d\) is not.*\[\^\\n\]/],
    ["\\p{InGreek}", /InGreek\} is not.*range/],
    ["\\N{DIGIT ONE}", /\\N\{name\}.*\\x\{/],
    ["\\X", /\\X is not.*\\P\{M\}/],
    ["(?i)(a)\\1", /back reference.*\(\?-i:/],
    ["(?<=a+)b", /lookbehind.*alternative/],
    ["[a&&]", /&& needs.*\\&/],
    ["a{,2}", /\{n,m\}/],
    ["a{2}{3}", /nothing to repeat/],
    ["*a", /nothing to repeat.*\.\*/],
    ["(*ACCEPT)", /nothing to repeat/],
    ["(?P<n>a)", /<name>/],
    ["a\\Kb", /\\K means nothing/],
    ["\\uD83D", /surrogate/],
    ["a)|(b", /\) lacks its \(/],
    ["(".repeat(5000), /./],
  ]) {
    const { status, stderr } = run(["-o", "collapsed", "-I", expression, input, "-"]);
    assert.equal(status, 2, expression);
    assert.match(stderr, message);
  }
});

const LONG =
  "org/springframework/web/servlet/mvc/method/ServletInvocableHandlerMethod.invokeAndHandle";
const EXPLODES = "(\\w+/?)+X|.*Handle.*";
const NEEDS_BACKTRACKING = "(\\w+/?)+\\1X|.*Handle.*";

test("a match that backtracks without end is still decided", () => {
  const other = `${"long/".repeat(400)}name`;
  const input = withFrames([LONG, other]);
  assert.deepEqual(collapsed(input, "-X", EXPLODES), { [other]: 1 });
  assert.deepEqual(collapsed(input, "-I", EXPLODES), { [LONG]: 1 });
  const svg = (expression) => output("-o", "svg", "--highlight", expression, input, "-");
  assert.equal(svg(EXPLODES), svg("Handle"));
  assert.notEqual(svg(EXPLODES), svg("nothing"));
});

test("a match that cannot be decided never counts as none", () => {
  const input = withFrames([LONG, "b"]);
  const { status, stderr } = run(["-o", "collapsed", "-X", NEEDS_BACKTRACKING, input, "-"]);
  assert.equal(status, 1);
  assert.match(stderr, /cannot tell whether .* matches org\/spring/);
  assert.deepEqual(collapsed(input, "-X", NEEDS_BACKTRACKING, "-X", "org.*"), { b: 1 });
  assert.match(
    output("-o", "svg", "--highlight", NEEDS_BACKTRACKING, input, "-"),
    /--highlight failed on these frames/,
  );
});
