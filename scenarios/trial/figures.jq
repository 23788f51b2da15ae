# The tables of `figures`, from an object of profiles by name. A profile counts SH-2 cycles, three to
# one of the 68000's. Names that begin with _ serve single claims.

def whole: round | tostring | gsub("(?<=[0-9])(?=([0-9]{3})+$)"; ",");
def tenths: (. * 10 | round) as $n | "\(if $n < 0 then "-" else "" end)\($n | fabs / 10 | floor).\($n | fabs % 10)";
def percent: "\(round)%";
def row: "| " + join(" | ") + " |";

def routine($cpu; $name): first(.cpus[$cpu].functions[] | select(.name == $name));
def m68k_cycles($name; part): routine("m68k"; $name).with_callees | part / 3;
def calls($name): routine("m68k"; $name).calls;
def per_call($name; part): m68k_cycles($name; part) / calls($name);
def fps: .frame_rate.mean;
def loads: [.cpus.m68k, .cpus.msh2, .cpus.ssh2 | .load | percent];

# All that the 68000 does for a picture, but for its logic, its lists and its wait for V-INT.
def command_cycles:
  (m68k_cycles("game_frame"; .total) - m68k_cycles("game_logic"; .total)
    - m68k_cycles("prepare_commands"; .total) - m68k_cycles("await_vint"; .total)) / calls("submit_commands");

def copy_cycles: routine("msh2"; "copy_block") | .with_callees.total / .calls;
def vint_cycles: .cpus.m68k.cycles.interrupts / 3 - m68k_cycles("vint_flip"; .total);
def vints: .cpus.m68k.interrupts[0].count;

def variants:
  "| Variant | Pictures a second | 68000 load | Master load | Slave load | 68000 cycles for a picture's commands |",
  "| --- | ---: | ---: | ---: | ---: | ---: |",
  (to_entries[] | select(.key | startswith("_") | not)
    | [.key] + (.value | [fps | tenths] + loads + [command_cycles | whole]) | row);

def claims:
  . as $all
  | .["three-phase"] as $base
  | def gain($name): $all[$name] | "\(fps | tenths) (\(fps / ($base | fps) * 100 - 100 | round | if . >= 0 then "+\(fabs)" else . end)%)";
    def both($phase): "designed \(gain("mended-phase-\($phase)")); corrected \(gain("corrected-phase-\($phase)"))";
    def saving($from; $to): ($all[$from] | command_cycles) - ($all[$to] | command_cycles) | whole;
    def own($name; $routine): $all[$name] | per_call($routine; .busy) | whole;
    (.["_no-idle-vint"] | vint_cycles / vints) as $full_vint
  | "| Figure | Claimed | Measured |",
    "| --- | --- | --- |",
    ([
      ["Enqueue, as written", "40", (.["_as-written"] | m68k_cycles("enqueue_as_written"; .total) / calls("queue_command") | whole)],
      ["A blocking command, with its waits", "2,000", (._blocking | m68k_cycles("submit_records"; .total) / (calls("handshake_copy") + calls("handshake_pixels")) | whole)],
      ["The master's cycles to forward an entry", "800", (.["mended-phase-2"] | (routine("msh2"; "read_entry").calls) as $entries
        | routine("msh2"; "cmd_handler").with_callees | "\(.busy / $entries | whole) of work; \(.total / $entries | whole) with its waits")],
      ["Pixel sender, three-phase and doorbell, without waits", "250 and 50", "\(own("three-phase"; "handshake_pixels")) and \(own("doorbell"; "send_pixels"))"],
      ["Copy sender, three-phase and single-shot, without waits", "300 and 170", "\(own("three-phase"; "handshake_copy")) and \(own("single-shot"; "send_copy"))"],
      ["Saved a picture by B-003", "3,000", saving("three-phase"; "doorbell")],
      ["Saved a picture by B-004", "1,400", saving("doorbell"; "single-shot")],
      ["Saved a picture by B-005", "2,100", saving("single-shot"; "fire-and-forget")],
      ["Pictures a second, baseline", "20-24", ($base | fps | tenths)],
      ["The same, with B-006", "+15-20%", gain("parallel")],
      ["The same, queue phase 1", "20-24", both(1)],
      ["The same, queue phase 2", "28-32 (+25-40%)", both(2)],
      ["The same, queue phase 3", "35-40 (+46-67%)", both(3)],
      ["Speed of a copy, with B-009", "2.4 times", "\(($base | copy_cycles) / (.burst | copy_cycles) * 100 | round / 100) times"],
      ["Loads of 68000, master and slave, baseline", "100%, 0-36%, 78%", ($base | loads | join(", "))],
      ["The same, designed queue, phase 1", "100%, 5%, 78%", (.["mended-phase-1"] | loads | join(", "))],
      ["The same, phase 2", "70-80%, 15-20%, not given", (.["mended-phase-2"] | loads | join(", "))],
      ["The 68000's time in the wait for V-INT", "49.4%", ($base | m68k_cycles("await_vint"; .total) * 300 / .cycles | percent)],
      ["Its polling, as a part of submission", "60%", ($base | m68k_cycles("submit_commands"; .polling) * 100 / m68k_cycles("submit_commands"; .total) | percent)],
      ["V-INT with no state, and around a state's handler", "12 and 300", ($base | calls("vint_flip") as $full
        | "\((vint_cycles - $full * $full_vint) / (vints - $full) | whole) and \($full_vint | whole)")],
      ["Entries waiting after a picture's last command", "at most 35", "\(.["mended-phase-2"].values.ring_depth) in phase 2, \(.["mended-phase-3"].values.ring_depth) in phase 3"],
      ["Entries that the ring holds", "64", "\(.["_full-ring"].values.ring_depth)"]
    ][] | row);
