/* Ports, processes, and debuggers that misbehave. */
#include "cosim/base/bytes.h"
#include "cosim/base/text.h"
#include "tests/debugger/rig.h"
#include "tests/support/random.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum { PROCESSES = CPU_COUNT + 1, HOLD_US = 300000, LINE_BYTES = 512 };

/* The CPUs', and then busd. */
static pid_t process_of(const struct target *target, unsigned index)
{
    const char *text = target->greeting;
    for (unsigned i = 0; i <= index; i++)
        text = strstr(text, "process ") + strlen("process ");
    return atoi(text);
}

static struct outcome *shell(const char *script)
{
    return outcome_wait(outcome_start((const char *const[]){"sh", "-c", script, NULL}));
}

START_TEST(the_printed_lines_work_as_pasted)
{
    ck_assert_int_eq(symlink(PATIENT ".sh2.elf", "it's $here.elf"), 0);
    struct target target =
        target("run", (PATIENT ".32x"), "--frames=4", "--symbols=ssh2=it's $here.elf");
    const char *line = target.greeting;
    for (int i = 0; i <= _i; i++)
        line = strstr(line, "\ngdb-multiarch") + 1;
    const char *look = _i == CPU_SSH2 ? "info address inner" : "x/1xw 0x22000100";
    char *script = text_format("%.*s -nx -batch -ex '%s' -ex '%s'", (int)strcspn(line, "\n"), line,
                               "set remotetimeout 300", _i == CPU_M68K ? "x/1xw 0x100" : look);
    struct outcome *pasted = shell(script);
    ck_assert_contains(pasted->out, _i == CPU_SSH2 ? "is a function" : "0x53454741");
    target_assert_unharmed(&target);
    outcome_free(pasted);
    free(script);
}
END_TEST

START_TEST(each_cpus_process_listens_on_loopback_only)
{
    patient_write(PATIENT_FRAMES, "");
    struct target target = target(RUN_PATIENT);
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        char *script =
            text_format("awk '$2 ~ /:%04X$/ && $4 == \"0A\" { print $2, $10 }' /proc/net/tcp | "
                        "while read -r address inode; do ls -l /proc/%d/fd | "
                        "grep -q \"socket:.$inode.\" && echo $address; done",
                        target.port + cpu, process_of(&target, cpu));
        struct outcome *found = shell(script);
        ck_assert_contains(found->out, "0100007F:");
        outcome_free(found);
        free(script);
    }
    gdb_quit(gdb_attach(&target, CPU_M68K, NULL));
    target_assert_unharmed(&target);
}
END_TEST

START_TEST(a_port_in_use_is_bad_input)
{
    unsigned port = remote_free_ports();
    int taken = remote_occupy(port + _i);
    char *option = text_format("--gdb=%u", port),
         *words = text_format("port %u, for %s: Address already in use", port + _i, cpu_name(_i));
    struct outcome *outcome = cosim("run", (PATIENT ".32x"), option);
    ck_assert_status(outcome, 2);
    ck_assert_contains(outcome->err, words);
    outcome_free(outcome);
    free(option);
    free(words);
    close(taken);
}
END_TEST

static void send_text(const struct remote *remote, const char *text, size_t bytes)
{
    ck_assert_int_eq(send(remote->socket, text, bytes, MSG_NOSIGNAL), bytes);
}

START_TEST(nonsense_harms_nothing)
{
    static const char *const refused[] = {"m",
                                          "m0",
                                          "mffffffffffffffffff,4",
                                          "m800000,",
                                          "M6000000,4:00",
                                          "X6000000,9:a",
                                          "G00",
                                          "P99=00000000",
                                          "P0=zz",
                                          "Z0",
                                          "Z2,6000000,0",
                                          "qRcmd,7",
                                          "vCont;",
                                          "vCont;r9,1",
                                          "c1234",
                                          "qXfer:features:read:../a.xml:0,9"};
    patient_write(PATIENT_FRAMES, "");
    struct target target = target(RUN_PATIENT);
    struct remote remote;
    remote_open(&remote, target.port + _i);
    struct random random = random_from(_i);
    char noise[3 * GDB_PACKET_BYTES];
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = "$#+}*,:;g0f\x03\xff"[random_below(&random, 14)];
    /* No sum of these matches a packet that does anything. */
    for (size_t i = 1; i < sizeof noise; i++)
        if (noise[i - 1] == '#')
            noise[i] = 'x';
    send_text(&remote, noise, sizeof noise);
    memset(noise, 'm', sizeof noise);
    send_text(&remote, "$", 1);
    send_text(&remote, noise, sizeof noise);
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        ck_assert_msg(*remote_ask(&remote, "%s", refused[i]) == 'E', "%s: %s", refused[i],
                      remote.reply);
    ck_assert_str_eq(remote_ask(&remote, "qUnheardOf"), "");
    ck_assert_uint_eq(strlen(remote_ask(&remote, "m%x,ffffffff", _i ? 0x6000000 : 0xff0000)),
                      2 * GDB_DATA_BYTES);

    /* A second on the same CPU is turned away, and so is a web browser. */
    struct remote other;
    remote_open(&other, target.port + _i);
    ck_assert_int_eq(getc(other.in), EOF);
    remote_close(&other);
    remote_close(&remote);
    remote_open(&other, target.port + _i);
    static const char post[] = "POST / HTTP/1.1\r\n\r\n$k#6b";
    send_text(&other, post, strlen(post));
    ck_assert_int_eq(getc(other.in), EOF);
    remote_close(&other);

    struct gdb *gdb = gdb_attach(&target, _i, PATIENT);
    ck_assert_says(gdb, "frame 0, cycle 0", "monitor time");
    gdb_quit(gdb);
    target_assert_unharmed(&target);
}
END_TEST

START_TEST(a_debugger_that_vanishes_takes_its_points_and_holds_along)
{
    patient_write(PATIENT_FRAMES, "");
    struct target target = target(RUN_PATIENT);
    struct gdb *gdb = gdb_attach(&target, _i, PATIENT);
    gdb_do(gdb, "set breakpoint always-inserted on");
    run_to(gdb, "middle", 2);
    gdb_do(gdb, "break *reads");
    gdb_do(gdb, "monitor hold");
    gdb_end(gdb, SIGKILL);
    target_assert_unharmed(&target);
}
END_TEST

START_TEST(the_blank_program_is_the_only_file)
{
    patient_write(PATIENT_FRAMES, "");
    struct target target = target(RUN_PATIENT);
    struct gdb *gdb = gdb_attach(&target, CPU_MSH2, NULL);
    ck_assert_says(gdb, "currently big endian", "show endian");
    ck_assert_says(gdb, "No such file", "remote get patient.json copy");
    gdb_quit(gdb);
    target_assert_unharmed(&target);
}
END_TEST

/* In ticks of the host's clock. */
static unsigned long cpu_time_of(pid_t pid)
{
    enum { FIELDS_BEFORE_TIMES = 11 };
    char *path = text_format("/proc/%d/stat", pid), line[LINE_BYTES];
    FILE *file = fopen(path, "r");
    ck_assert(file && fgets(line, sizeof line, file));
    char *field = strrchr(line, ')');
    for (unsigned i = 0; i <= FIELDS_BEFORE_TIMES; i++)
        field = strchr(field + 1, ' ');
    unsigned long user = strtoul(field, &field, 10);
    fclose(file);
    free(path);
    return user + strtoul(field, NULL, 10);
}

static unsigned long cpu_time_of_all(const struct target *target)
{
    unsigned long ticks = cpu_time_of(target->outcome->pid);
    for (unsigned i = 0; i < PROCESSES; i++)
        ticks += cpu_time_of(process_of(target, i));
    return ticks;
}

START_TEST(a_stopped_machine_uses_no_cpu_and_notices_a_death)
{
    patient_write(PATIENT_FRAMES, "");
    struct target target = target(RUN_PATIENT);
    struct gdb *gdb = gdb_attach(&target, CPU_MSH2, PATIENT);
    run_to(gdb, "middle", 2);
    unsigned long before = cpu_time_of_all(&target);
    usleep(2 * HOLD_US);
    /* Each of the five may have been about to complete a tick. */
    ck_assert_uint_le(cpu_time_of_all(&target), before + PROCESSES + 1);
    kill(process_of(&target, CPU_COUNT), SIGKILL);
    ck_assert_status(outcome_wait(target.outcome), 3);
    outcome_free(target.outcome);
    gdb_quit(gdb);
}
END_TEST

/* This GDB is no ancestor of the processes, which is what Yama asks for by default. */
START_TEST(a_native_debugger_can_hold_each_process)
{
    patient_write(PATIENT_FRAMES, "");
    struct target target = target(RUN_PATIENT);
    struct gdb *native = gdb_start(NULL);
    gdb_do(native, "set auto-solib-add off");
    struct remote remote;
    remote_open(&remote, target.port + (_i + 1) % CPU_COUNT);
    remote_monitor(&remote, "stop-at 3");
    remote_ask(&remote, "c");

    ck_assert_says(native, "Attaching to process", "attach %d", process_of(&target, _i));
    ck_assert_says(native, "#0 ", "backtrace");
    remote_send(&remote, "c");
    usleep(HOLD_US);
    ck_assert_says(native, "detached", "detach");
    ck_assert_str_eq(remote_receive(&remote), "W00");
    remote_close(&remote);
    gdb_quit(native);
    target_assert_unharmed(&target);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("the debugger and the host");
    TCase *tcase = scratch_case(suite, "host");
    tcase_add_loop_test(tcase, the_printed_lines_work_as_pasted, 0, CPU_COUNT);
    tcase_add_test(tcase, each_cpus_process_listens_on_loopback_only);
    tcase_add_loop_test(tcase, a_port_in_use_is_bad_input, 0, CPU_COUNT);
    tcase_add_loop_test(tcase, nonsense_harms_nothing, 0, CPU_COUNT);
    tcase_add_loop_test(tcase, a_debugger_that_vanishes_takes_its_points_and_holds_along, 0,
                        CPU_COUNT);
    tcase_add_test(tcase, the_blank_program_is_the_only_file);
    tcase_add_test(tcase, a_stopped_machine_uses_no_cpu_and_notices_a_death);
    tcase_add_loop_test(tcase, a_native_debugger_can_hold_each_process, 0, PROCESSES);
    return suite;
}
