// Which text is perf's.
import assert from "node:assert/strict";
import { test } from "node:test";
import { file, run } from "../support/program.js";

const SAMPLE = "app 7 1.000000: 1 cycles:\n\t          401a00 f+0x1 (/a)\n\n";
const complaint = (text) => run(["-o", "collapsed", file("input", text), "-"]).stderr;

const LOGS = {
  "standard output": `0.512: Total time for which application threads were stopped: 0.0001 seconds
    513   12       3       java.lang.String::hashCode (55 bytes)`,
  "JDK 8 GC": `2027-01-04T10:00:00.123+0000: 0.512: [GC pause (G1 Evacuation Pause) (young), 0.0031 secs]
   [Parallel Time: 2.1 ms, GC Workers: 8]
0.600: Application time: 0.0870 seconds
- age   1:    1048576 bytes,    1048576 total
1.204: [Full GC (Ergonomics)
  1024 K->512K(2048K), 0.01 secs]`,
  "unified GC": `[0.012s][info][gc] Using G1
[0.512s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 24M->3M(256M) 3.1ms`,
  compilation: `     31    1       3       java.lang.Object::<init> (1 bytes)
   1513  212 %     4       a.B::run @ 4 (31 bytes)   made not entrant
                              @ 1   java.lang.Math::max (11 bytes)   inline (hot)`,
  safepoints: `0.512: RevokeBias                       [      10          0              0    ]
         1 VM operations coalesced during safepoint`,
  application: `2027-01-04 10:00:00.123456 INFO: started
\t 12 beans loaded (/opt/app/beans.xml)
2027-01-04 10:00:01.123456 4711 worker: 2048 bytes read (/var/data)
INFO worker 12 3.5: done: ok
12.5: 300 files (/var/log)
1.5: totals:
\t 12 apples`,
  "dated lines": `2027-01-04 10:00:00.123456 db:pool: opened
2027-01-04 10:00:00.223456 db:pool: closed`,
  "numbered lines": `1700000000 saved (/var/a)
1700000001 saved (/var/b)`,
  "thread dump": `2027-01-04 10:00:00
Full thread dump OpenJDK 64-Bit Server VM (25+36 mixed mode):

"main" #1 [4712] prio=5 os_prio=0 cpu=12.50ms elapsed=3.10s tid=0x00007f3a nid=4712 runnable
   java.lang.Thread.State: RUNNABLE
\tat a.B.run(B.java:7)
\t- locked <0x00000007> (a java.lang.Object)`,
  histogram: ` num     #instances         #bytes  class name (module)
   1:         12345        1048576  [B (java.base@25)`,
  dmesg: `[    1.234567] usb 1-1: new high-speed USB device number 2
[    1.300000] pci 0000:00:1f.2: reg 0x10: [io  0xf0b0-0xf0b7]
[   12.000001] Call Trace:
[   12.000002]  dump_stack+0x6d/0x8b
Jan  4 10:00:00 host kernel: [ 12.000003] app[700]: segfault at 0 ip 0000000000401000`,
  ftrace: `# tracer: nop
            bash-1234    [000] d..2.   123.456789: sched_switch: prev_comm=bash prev_pid=1234
          <idle>-0       [001]   123.456800: cpu_idle: state=1 cpu_id=1
    Web Content 2-77     [001]   123.456900: add_timer <-queue_delayed_work
            bash-1234    [000]   123.457000: <stack trace>
 => schedule+0x20/0x80`,
  strace: `700   1700000000.123456 read(3, "a: 1.5: b:", 10) = 10`,
  symbols: `ffffffff81000000 T _stext
ffffffffc0000000 t init\t[ext4]`,
  "a quoted sample": `${SAMPLE}${"INFO the profile above was slow\n".repeat(5)}`,
};

test("a log is not perf text, nor is any tail of it", () => {
  for (const [name, log] of Object.entries(LOGS)) {
    const lines = log.split("\n");
    for (const start of lines.keys())
      assert.match(
        complaint(`${lines.slice(start).join("\n")}\n`),
        /not a JFR recording/,
        `${name}:${start}`,
      );
  }
});

test("text without times is told from both", () => {
  for (const text of [
    "app 700 cycles:\nffffffff81000010 native_write ([kernel.kallsyms])\n",
    "app 700 cycles:\n\tffffffff81000010 native_write ([kernel.kallsyms])\n",
    "app 700 [001]    2004008 cpu-clock: \n          401000 main (/opt/app)\n",
    "             app 700    2004008 cpu-clock:      558cc7b707b7 main+0x5d (/opt/app)\n",
    "             app 700         20 page-faults:      558cc7b707b7 main+0x5d (/opt/app)\n",
    "\n\tffffffff8171a6c9 post_alloc_hook\n\t            1277 main\n",
    "app 700\n\t            1277 main+0x1\n\n",
  ])
    assert.match(complaint(text), /has no times/, text);
});

test("sparse or untidy perf text is read", () => {
  for (const text of [
    `Failed to open /tmp/perf-7.map, continuing without symbols\n`.repeat(9) + SAMPLE,
    SAMPLE.replace(/\t +/, ""),
    "            perf 21081 [000]   773.097660: sched:sched_switch: prev_comm=perf prev_pid=21081\n",
    "         swapper     0 [000]   773.097779: sched:sched_switch: prev_comm=swapper/0\n",
    "             app 20931   768.571672:         20      55d2d07677b1\n",
    "             app 20931   768.571672:         20 page-faults: \n",
    "app 20925   767.508476:         20 \n\t           198c8\n\n",
    "swapper 0 [000] 0.000000: PERF_RECORD_COMM: app:7/7\n".repeat(60) + SAMPLE,
  ])
    assert.match(run(["-o", "collapsed", file("input", text), "-"]).stdout, /^\S.* \d+\n$/, text);
});

test("lines that end in a carriage return alone are not taken for one sample", () => {
  const line = "app 7 1.000000: 1 cycles:           401a00 f+0x1 (/a)\r";
  assert.match(complaint(line + line), /error/);
});
