// The text of `perf script` as input.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { openPage, sceneOf, stacksOf } from "../support/model.js";
import { collapsed, EPOCH, file, output, page, ROOT, run, scratch } from "../support/program.js";

const TEXT = readFileSync(join(ROOT, "tests/fuzz/seed.perf"), "utf8");
const INPUT = file("perf.txt", TEXT);
const CPU = `[Web Content 2 tid=42];[unknown];[libc.so.6];Interpreter_[j];helper_[i];ns::(anonymous namespace)::read<int>;do_syscall_64_[k] 1
[app tid=41];main 1
`;
const text = (input, ...options) => output("-o", "collapsed", ...options, input, "-");

test("commands, kinds and names are read, however the file was saved", () => {
  const forms = [
    TEXT,
    TEXT.replaceAll("\n", "\r\n"),
    `\ufeff${TEXT}`,
    TEXT.replaceAll("\t", "        "),
    TEXT.trimEnd(),
    gzipSync(TEXT),
  ];
  for (const form of forms) assert.equal(text(file("perf", form), "--threads"), CPU);
  assert.equal(run(["-t", "-o", "collapsed", "-", "-"], { input: TEXT }).stdout, CPU);
});

test("processes are sources, events are profiles, and frames keep their libraries", async () => {
  const opened = await openPage(page(INPUT));
  const { sources, profiles, axis } = opened.manifest;
  assert.deepEqual(
    sources.map(({ name }) => name),
    ["db (pid 7)", "app (pid 41)"],
  );
  assert.deepEqual(
    profiles.map(({ key, measures }) => [key, ...measures.map((m) => m.total)]),
    [
      ["cpu", 2, 2e7],
      ["page-faults", 1, 3],
      ["sched:sched_switch", 1],
    ],
  );
  assert.equal(axis[0], EPOCH + 240);
  const stacks = stacksOf(await sceneOf(opened, { transforms: "unaccounted\npackage:libio.so" }));
  assert.equal(stacks["[libc.so.6];Interpreter;helper;[libio.so];do_syscall_64"], 1);
  assert.equal(text(INPUT, "--event", "page-faults", "--measure", "period"), "load 3\n");
});

test("the usual field sets give the same stack", () => {
  const heads = [
    "a b 7 1.5: 1 cycles:",
    "a b 7/8 [001] 1.5: cycles:P:",
    "7 1.5:",
    "a b 1.500000001: 99",
    "1.5: cpu-clock:",
  ];
  for (const head of heads)
    for (const frames of [
      "\t 1f leaf+0x1 (/a)\n\t 2f root (/a)",
      "\t 1f leaf\n\t 2f root",
      "\t 1f leaf (/a)\n  a.c:3\n\t 2f root (/a)\n  a.c:9",
    ])
      assert.deepEqual(
        collapsed(file("perf", `${head} \n${frames}\n\n`)),
        { "root;leaf": 1 },
        head,
      );
});

test("samples are whole across blocks", () => {
  const samples = Array.from(
    { length: 60_000 },
    (_, i) => `a 7 ${i}.5: 1 cycles:\n\t 1f f${i % 3} (/lib/a.so)\n\t 2f main (/lib/a.so)\n\n`,
  );
  assert.deepEqual(collapsed(file("perf", samples.join(""))), {
    "main;f0": 20_000,
    "main;f1": 20_000,
    "main;f2": 20_000,
  });
});

test("times that count from boot are said to", async () => {
  const { manifest } = await openPage(page(file("perf", TEXT.replace(/^#.*\n/gm, ""))));
  assert.match(manifest.profiles[0].remark, /boot/);
  assert.equal(manifest.view.zone, "start");
});

test("what cannot be used is named, and never overwritten", () => {
  assert.match(run([file("perf.data", "PERFILE2\0\0")]).stderr, /convert it with `perf script`/);
  assert.match(run([file("perf", "app 7 cycles:\n\t  1f leaf (/a)\n\n")]).stderr, /has no times/);
  assert.match(
    run([file("gc.log", "0.123: [GC (Allocation Failure) 1024K->512K, 0.001 secs]\n")]).stderr,
    /not a JFR recording/,
  );
  assert.equal(run([INPUT, file("perf.collapsed", TEXT)]).status, 2);
});

const chain = (frames) => frames.map((frame) => `\t          401000 ${frame}\n`).join("");
const sampleOf = (...frames) => `app 7 1.000000: 1 cycles:\n${chain(frames)}\n`;

test("only a trailing parameter list leaves a name", () => {
  const kept = [
    "Shop::load(int)::{lambda(int)#1}::operator()",
    "Shop::load(int) const::{lambda(char)#2}::operator()",
    "Cmp::operator()",
    "Map::operator[]",
    "Map::operator&",
    "(anonymous namespace)::run",
    "std::function<void (int)>::operator()",
    "call<void (*)(int)>",
    "net/http.(*conn).serve",
    "main.(*List[go.shape.int]).Push.func1",
    "main.Map[go.shape.func(int)]",
    "core::ptr::drop_in_place<(u8, alloc::string::String)>",
    "<fn(u8) -> u8 as app::Step>::run::{{closure}}",
    "StubRoutines (1)",
    "parse.cold",
  ];
  const names = [
    ...kept.map((name) => [name, name]),
    ["Shop::load(int)::{lambda(int)#1}::operator()(int) const", kept[0]],
    ["Cmp::operator()(int, int) const", "Cmp::operator()"],
    ["Cmp::operator()()", "Cmp::operator()"],
    ["Key::operator<(Key const&) const &", "Key::operator<"],
    ["operator<< <char>(Out&, char)", "operator<< <char>"],
    ["Ptr::operator->() const", "Ptr::operator->"],
    ["operator new[](unsigned long)", "operator new[]"],
    ["next_operator()", "next_operator"],
    ["call<void (*)(int)>(void (*)(int), int (&) [3]) &&", "call<void (*)(int)>"],
    ["parse(char const*) [clone .isra.0] [clone .cold]", "parse"],
    ["name[abi:cxx11](int) const volatile", "name[abi:cxx11]"],
  ];
  for (const [symbol, name] of names)
    for (const suffix of ["+0x1f (/opt/app)", " (/opt/app)", "+0x1f"])
      assert.equal(text(file("perf", sampleOf(symbol + suffix))), `${name} 1\n`);
});

test("a JVM's maps give Java methods, and other maps do not", () => {
  const total = "shop/Cart.total_[j]";
  const symbols = [
    [
      "Lshop/Cart;::total->Lshop/Item;::price->Ljava/lang/Math;::max",
      `${total};shop/Item.price_[i];java/lang/Math.max_[i]`,
    ],
    ["Lshop/Item;::price in Lshop/Cart;::total", `${total};shop/Item.price_[i]`],
    [
      "Lshop/Cart;::total(Lshop/Item;)I_[j]->Lshop/Item;::<init>()V_[i]",
      `${total};shop/Item.<init>_[i]`,
    ],
    ["shop.Cart::total->shop.Item::price", `${total};shop/Item.price_[i]`],
    ["Lshop/Cart;total(I)V", total],
    ["int[] shop.Cart.total(java.util.Map$Entry[], int)", total],
    ["class java.lang.String shop.Cart.total()", total],
    ["void shop.Cart.operator()", "shop/Cart.operator_[j]"],
    [
      "void shop.Cart$$Lambda/0x000000008b040210.run()",
      "shop/Cart$$Lambda.0x000000008b040210.run_[j]",
    ],
    ["C2 Runtime complete_monitor_locking", "C2 Runtime complete_monitor_locking_[j]"],
    ["JS:*total node:internal/cart:1:2", "JS:*total node:internal/cart:1:2_[j]"],
    ["py::total:cart.py", "py::total:cart.py_[j]"],
    ["void [Shop] Shop.Cart::Total(int32)[Optimized]", "void [Shop] Shop.Cart::Total_[j]"],
  ];
  const input = (symbol) => file("perf", sampleOf(`${symbol}+0x1 (/tmp/perf-7.map)`));
  for (const [symbol, stack] of symbols) assert.equal(text(input(symbol)), `${stack} 1\n`);
  for (const symbol of ["Lshop/Cart;::total", "int shop.Cart.total(int)"]) {
    assert.equal(text(input(symbol), "--simple"), "Cart.total_[j] 1\n");
    assert.equal(text(input(symbol), "--dot"), "shop.Cart.total_[j] 1\n");
  }
});

const eventsFile = (events) =>
  file(
    "perf",
    events.map((event, i) => `a 7 1.${i}: 1 ${event}:\n${chain(["f (/a)"])}\n`).join(""),
  );

test("each spelling of an event is that event", async () => {
  const cycles = [
    "cpu_core/cycles:P/",
    "cpu_atom/cycles:P/",
    "cpu_atom/cpu-cycles/u",
    "armv8_pmuv3_0/cycles/P",
    "armv8_cortex_a53/cpu_cycles/",
    "cpu/cycles,call-graph=dwarf/",
    "cpu/period=9,cycles,no-inherit/pp",
    "cycles/period=1000/",
    "cycles/freq=99/u",
  ];
  assert.equal(text(eventsFile(cycles), "--cpu"), `f ${cycles.length}\n`);
  assert.equal(text(eventsFile(["cpu-clock/call-graph=fp/", "cpu-clock:u"]), "--cpu"), "f 2\n");

  const others = eventsFile([
    "cpu_core/instructions:u/",
    "cpu_atom/instructions/",
    "instructions/period=5/",
    "arm_dsu_0/cycles/",
    "cpu/cycles,cmask=1/",
    "cpu/event=0xc0/",
    "sched:sched_switch/call-graph=no/",
  ]);
  const { profiles } = (await openPage(page(others))).manifest;
  assert.deepEqual(Object.fromEntries(profiles.map((p) => [p.key, p.measures[0].total])), {
    instructions: 3,
    "arm_dsu_0/cycles/": 1,
    "cpu/cycles,cmask=1/": 1,
    "cpu/event=0xc0/": 1,
    "sched:sched_switch": 1,
  });
  assert.equal(text(others, "--event", "instructions"), "f 3\n");
  assert.equal(text(others, "--event", "cpu_core/instructions:u/"), "f 1\n");
  assert.equal(text(eventsFile(cycles), "--event", "armv8_pmuv3_0/cycles/"), "f 1\n");
});

test("every combination of fields gives the same thread, frame and line", () => {
  // As perf 6.1 pads them, in its order.
  const head = [
    ["Worker U   700 "],
    ["", "[001] "],
    ["", "U     "],
    ["", "2027-01-04 10:00:00.000000 "],
    ["   10.000000: "],
    ["", "      1000 "],
    ["", "cpu-clock: "],
    [
      "",
      "    7f41f8167000 [unknown] (//anon)",
      "      1e05080021 |OP N/A|LVL N/A or N/A|SNP N/A|TLB N/A|LCK N/A|BLK  N/A               0",
    ],
  ];
  const frame = [[" ".repeat(10)], ["401000 add"], ["", "+0x57"], ["", " (/opt/app)"]];
  const later = [
    "",
    " ABI:2    AX:0x7f41f8167000    BX:0x7f41f8187570 ",
    " ilen: 3 insn: c7 00 00",
    "               0 N/A 4K",
    " 0x401000/0x401020/P/-/-/0 ",
  ];
  const joined = (parts) =>
    parts.reduce((all, choices) => all.flatMap((start) => choices.map((c) => start + c)), [""]);
  for (const [source, name] of [
    ["", "add"],
    ["\n  /home/me/src/a.c:7", "add:7"],
    ["\n  app[1000]", "add"],
  ]) {
    const forms = [
      joined([...head, [" "], ...frame, [source], later, ["\n", "\n|7        x = 1.5: 2;\n"]]),
      joined([...head, ["\n\t"], ...frame, [source], ["\n"], later, ["\n"]]),
    ];
    // An event's name decides which samples count as CPU, so each input has one or none.
    for (const all of forms)
      for (const named of [true, false]) {
        const samples = all.filter((sample) => sample.includes("cpu-clock") === named);
        assert.deepEqual(
          collapsed(file("perf", samples.join("")), "--threads", "--lines", "--measure", "samples"),
          {
            [`[Worker U tid=700];${name}`]: samples.length,
          },
        );
      }
  }
});

test("source lines give lines and inlining, and their paths go nowhere", () => {
  const input = file(
    "perf",
    `app 7 1.000000: 1 cycles:
\t            165c mix+0x28
  /home/secret/mix.h:18 (inlined)
\t            165c load+0x28 (/opt/app)
  /home/secret/a.cpp:7 (discriminator 2)
\t            165c load+0x28 (/opt/app)
  /home/secret/a.cpp:8
\t            1100 _start+0x20 (/opt/app)
  ??:0
`,
  );
  assert.equal(text(input, "--lines"), "_start;load:8;load:7;mix:18_[i] 1\n");
  assert.equal(text(input), "_start;load;load;mix_[i] 1\n");
  const pprof = run(["-o", "pprof", input, "-"]).stdout;
  assert.match(pprof, /load/);
  assert.doesNotMatch(pprof, /secret|mix\.h/);
});

test("tod gives clock times in the local zone, unless a header has them", async () => {
  const startOf = async (content) => {
    const path = scratch("page.html");
    const { stderr } = run([file("perf", content), path], { env: { TZ: "EAST-2" } });
    assert.doesNotMatch(stderr, /boot/);
    return (await openPage(path)).manifest.axis[0];
  };
  const sample = (times) => `app 700 ${times} 1 cpu-clock:\n${chain(["f (/a)"])}`;
  const header =
    "# reference time: 2023-11-14 22:13:20.000000 = 1700000000.000000 (TOD) = 10.0 (x)\n";
  for (const day of ["2027-01-04", "2028-02-29", "2028-03-01", "2029-12-31"]) {
    const tod = `${day} 10:00:00.000000`;
    const expected = Date.parse(`${day}T10:00:00+02:00`);
    assert.equal(await startOf(sample(`${tod}   10.000000:`)), expected);
    assert.equal(await startOf(header + sample(tod)), expected);
    assert.equal(await startOf(header + sample(`${tod}   10.000000:`)), EPOCH);
  }
});

test("where periods vary they are the weight, in every format", async () => {
  const sample = (name, period, i) => `a 7 1.${i}: ${period} cycles:P:\n\t 1f ${name} (/a)\n\n`;
  const wakes = Array.from({ length: 8 }, (_, i) => sample("wake", 1, i)).join("");
  const input = file("perf", wakes + sample("crunch", 4e6, 8) + sample("crunch", 4e6, 9));
  assert.deepEqual(collapsed(input), { crunch: 8e6, wake: 8 });
  assert.deepEqual(stacksOf(await sceneOf(await openPage(page(input)))), collapsed(input));
  assert.deepEqual(collapsed(input, "--measure", "samples"), { crunch: 2, wake: 8 });
  assert.deepEqual(collapsed(file("perf", wakes.replaceAll(": 1 ", ": 9 "))), { wake: 8 });
});
