/* The 32X's frame buffer, palette and VDP: rules 13-26. */
#include "cosim/check/rules/subjects.h"

#include "cosim/base/bytes.h"

#include <string.h>

enum {
    /* A CPU that wrote to the VDP this recently, and has told nobody since, is still at it. */
    DRAWING_CYCLES = 256,
    PEN_MARGIN_CYCLES = 23, /* a microsecond */
    /* The manual can be read as giving a fill one word's time less than it has here. */
    FILL_DOUBT_CYCLES = 3,
    LATCH_MCK = PICTURE_MCK + 668,
    LATCH_MARGIN_MCK = 8, /* a dot */
    BUFFER_WORDS = MARS_BUFFER_BYTES / 2,
};

static const struct mars_vdp *vdp_of(const struct scene *scene)
{
    return &scene->context->mars.vdp;
}

/* As the CPU of this moment reaches it. */
static uint32_t frame_address(struct moment at, uint32_t offset)
{
    return offset +
           (actor_cpu(at.actor) == CPU_M68K ? MARS_M68K_FRAME : MARS_SH2_THROUGH + MARS_SH2_FRAME);
}

/* False if the access does not arrive. */
static bool check_fm(const struct scene *scene, const char *name, const char *noun)
{
    const struct trace_event *event = scene->event;
    struct rules_video *video = &scene->rules->video;
    if (!mars_owns_vdp(&scene->context->mars, event->cpu)) {
        struct finding *finding = REPORT(
            scene, RULE_WITHOUT_FM, "%s %s the %s%s at 0x%08X while FM gives it to the %s, so %s",
            who(scene), verb(scene), name, noun, event->address, scene->sh2 ? "68000" : "SH-2s",
            is_write(scene) ? "the write is lost" : "the value is undefined");
        also(scene, finding, video->fm_by_word ? "FM changed, by a word write" : "FM changed",
             video->fm_changed);
        return false;
    }
    if (is_write(scene))
        video->drawn[event->cpu] = check_own_moment(scene->context, event);
    return true;
}

void video_signal(const struct scene *scene)
{
    /* Either SH-2 may speak for both, since they can agree in SDRAM. */
    struct rules_video *video = &scene->rules->video;
    if (scene->sh2)
        video->drawn[CPU_MSH2].time = video->drawn[CPU_SSH2].time = 0;
    else
        video->drawn[CPU_M68K].time = 0;
}

void video_fm_write(const struct scene *scene, struct mars_bits bits)
{
    const struct trace_event *event = scene->event;
    struct rules_video *video = &scene->rules->video;
    if (!(bits.mask & MARS_FM) || !!(bits.value & MARS_FM) == scene->context->mars.fm)
        return;
    video->fm_changed = now(scene);
    video->fm_by_word = event->size > 1;
    for (enum cpu cpu = 0; cpu < CPU_COUNT; cpu++) {
        struct moment drawn = video->drawn[cpu];
        video->drawn[cpu].time = 0;
        if (!drawn.time || event->time - drawn.time > DRAWING_CYCLES)
            continue;
        struct finding *finding =
            REPORT(scene, RULE_FM_TAKEN,
                   "%s takes FM %u cycles after %s wrote to the VDP, with no word from it between",
                   who(scene), (unsigned)(event->time - drawn.time), actor_name(drawn.actor));
        also(scene, finding, "drawing", drawn);
    }
}

static void check_fill_has_ended(const struct scene *scene, const char *deed, const char *object)
{
    uint64_t time = scene->event->time, end = vdp_of(scene)->fill_end;
    if (time + FILL_DOUBT_CYCLES >= end)
        return;
    struct finding *finding =
        REPORT(scene, RULE_DURING_FILL, "%s %s %s while a fill has %u cycles left to run",
               who(scene), deed, object, (unsigned)(end - time));
    also(scene, finding, "fill started", scene->rules->video.filled);
}

/* Returns 0 once too many instructions have dropped bytes. */
static uint8_t number_zero_writer(const struct scene *scene)
{
    struct rules_video *video = &scene->rules->video;
    struct moment moment = now(scene);
    unsigned i = 0;
    while (i < video->zero_writer_count &&
           (video->zero_writers[i].pc != moment.pc || video->zero_writers[i].actor != moment.actor))
        i++;
    if (i == RULES_ZERO_WRITERS)
        return 0;
    video->zero_writer_count += i == video->zero_writer_count;
    video->zero_writers[i] = moment;
    return i + 1;
}

static void check_read_back(const struct scene *scene, uint32_t index)
{
    const struct rules_video *video = &scene->rules->video;
    for (unsigned i = 0; i < scene->event->size; i++) {
        unsigned number = video->dropped[index + i];
        if (!number)
            continue;
        struct moment writer = video->zero_writers[number - 1];
        uint32_t address = frame_address(writer, (index + i) % MARS_BUFFER_BYTES);
        struct finding *finding =
            report(scene, blame_moment(RULE_ZERO_READ_BACK, "written", writer, address),
                   "%s writes a zero byte to the frame buffer at 0x%08X, which drops it; %s then "
                   "reads 0x%02X there",
                   actor_name(writer.actor), address, who(scene),
                   scene->context->memory[SPOT_FRAMES + index + i]);
        also(scene, finding, "read back", now(scene));
    }
}

static void drop_zero_byte(const struct scene *scene, uint32_t index)
{
    struct rules_video *video = &scene->rules->video;
    struct check_claim blame = blame_event(scene, RULE_ZERO_BYTE);
    report(scene, blame, "%s writes a zero byte to the frame buffer, which drops it", who(scene));
    struct rules_zero_store store = {check_group(scene->context, &blame), blame.at.pc, 0};
    if (scene->context->memory[SPOT_FRAMES + index])
        video->dropped[index] = store.writer = number_zero_writer(scene);
    if (blame.at.actor < CPU_COUNT)
        video->zero_stores[blame.at.actor] = store;
}

static void check_zero_bytes(const struct scene *scene, struct mars_place place)
{
    const struct trace_event *event = scene->event;
    uint32_t index = mars_vdp_draw_base(vdp_of(scene), event->time) + place.offset;
    uint8_t *dropped = &scene->rules->video.dropped[index];
    if (!is_write(scene)) {
        if (load_sized(dropped, event->size))
            check_read_back(scene, index);
    } else if (event->size > 1 || event->value) {
        store_sized(dropped, event->size, 0);
    } else if (place.target == MARS_FRAME) {
        /* In the overwrite image, dropping it is what the program asks for. */
        drop_zero_byte(scene, index);
    }
}

void video_buffer(const struct scene *scene, struct mars_place place)
{
    struct rules_video *video = &scene->rules->video;
    if (!check_fm(scene, "frame buffer", ""))
        return;
    check_fill_has_ended(scene, verb(scene), "the frame buffer");
    if (!video->flip_reported && rules_flip_is_pending(vdp_of(scene), scene->event->time)) {
        video->flip_reported = true;
        struct finding *finding = REPORT(
            scene, RULE_BEFORE_FLIP,
            "%s %s the frame buffer while a flip waits for V blank, so it reaches the old buffer",
            who(scene), verb(scene));
        also(scene, finding, "flip requested", video->flipped);
    }
    check_zero_bytes(scene, place);
}

static void check_palette(const struct scene *scene)
{
    const struct trace_event *event = scene->event;
    struct mars_span open = mars_vdp_palette_open(vdp_of(scene), event->time);
    if (event->size == 1)
        REPORT(scene, RULE_PALETTE_BYTE, "%s %s a byte of the palette, which takes only words",
               who(scene), verb(scene));
    if (!open.on)
        report(scene, blame_routine(scene, RULE_PALETTE_CLOSED),
               "%s %s the palette while PEN is 0, and is held for %u cycles", who(scene),
               verb(scene), (unsigned)(open.until - event->time));
    else if (open.until - event->time <= PEN_MARGIN_CYCLES)
        report(scene, blame_routine(scene, RULE_PALETTE_CLOSING),
               "%s %s the palette %u cycles before PEN falls", who(scene), verb(scene),
               (unsigned)(open.until - event->time));
}

static void check_fill(const struct scene *scene)
{
    const struct mars_vdp *vdp = vdp_of(scene);
    struct rules_video *video = &scene->rules->video;
    struct mars_fill fill = mars_vdp_fill(vdp, scene->event->time);
    check_fill_has_ended(scene, "starts", "another fill");
    if (fill.runs[1].words)
        REPORT(scene, RULE_FILL_WRAPS,
               "%s fills %u words from word 0x%04X, and the last %u wrap to word 0x%04X",
               who(scene), vdp->fill_length + 1U, vdp->fill_address, fill.runs[1].words,
               vdp->fill_address & ~(MARS_FILL_PAGE_WORDS - 1));
    video->filled = now(scene);
    for (unsigned i = 0; i < COUNT_OF(fill.runs) && video->zero_writer_count; i++)
        memset(video->dropped + fill.runs[i].start, 0, 2 * fill.runs[i].words);
}

static void check_flip(const struct scene *scene, unsigned fs)
{
    const struct mars_vdp *vdp = vdp_of(scene);
    struct rules_video *video = &scene->rules->video;
    if (fs == vdp->fs_wanted)
        return;
    if (rules_flip_is_pending(vdp, scene->event->time)) {
        struct finding *finding = REPORT(
            scene, RULE_CANCELLED_FLIP,
            "%s writes FS = %u while the flip to %u still waits for V blank, so neither happens",
            who(scene), fs, vdp->fs_wanted);
        also(scene, finding, "first flip", video->flipped);
    }
    video->flipped = now(scene);
    video->flip_reported = false;
}

static bool is_showing(const struct scene *scene)
{
    return mars_vdp_mode(vdp_of(scene)) != MARS_BLANK &&
           !mars_vdp_vblank(vdp_of(scene), scene->event->time).on;
}

static void check_latch(const struct scene *scene, const char *name)
{
    unsigned mck = time_to_mck(scene->event->time) % LINE_MCK;
    if (is_showing(scene) && mck + LATCH_MARGIN_MCK - LATCH_MCK <= 2 * LATCH_MARGIN_MCK)
        REPORT(scene, RULE_LATCH_POINT,
               "%s changes the %s register within a dot of when it is latched for the next line",
               who(scene), name);
}

static void check_mode(const struct scene *scene, unsigned mode)
{
    unsigned changed = mode ^ vdp_of(scene)->mode;
    if (!changed)
        return;
    if (mode & changed & MARS_240_LINES && !scene->context->pal)
        REPORT(scene, RULE_LINE_COUNT, "%s chooses 240 lines on an NTSC console", who(scene));
    else if (changed & MARS_240_LINES && scene->context->pal && is_showing(scene))
        REPORT(scene, RULE_LINE_COUNT, "%s changes the number of lines outside V blank",
               who(scene));
    check_latch(scene, "mode");
    scene->rules->video.mode_set = now(scene);
}

static void check_register_write(const struct scene *scene, struct register_access access)
{
    const struct mars_vdp *vdp = vdp_of(scene);
    if (access.offset == MARS_MODE) {
        check_mode(scene, mars_merge(vdp->mode, access.bits));
    } else if (access.offset == MARS_SHIFT && access.bits.value != vdp->shift) {
        check_latch(scene, "shift");
        scene->rules->video.shifted = now(scene);
    } else if (access.offset == MARS_FILL_DATA) {
        check_fill(scene);
    } else if (access.offset == MARS_FRAME_CONTROL) {
        check_flip(scene, access.bits.value);
    }
}

void video_register(const struct scene *scene, struct register_access access)
{
    bool is_palette = access.offset >= MARS_PALETTE;
    if (!check_fm(scene, mars_reg(scene->event->cpu, access.offset)->name,
                  is_palette ? "" : " register"))
        return;
    if (is_palette)
        check_palette(scene);
    else if (is_write(scene) && access.bits.mask & UINT8_MAX)
        check_register_write(scene, access);
}

static struct check_claim blame_line(enum rule_id rule, const char *role, struct moment at,
                                     unsigned line)
{
    return blame_moment(rule, role, at, frame_address(at, 2 * line));
}

static void check_line_table(const struct scene *scene)
{
    const struct mars_vdp *vdp = vdp_of(scene);
    const struct rules_video *video = &scene->rules->video;
    const uint8_t *table = scene->context->memory + SPOT_FRAMES +
                           mars_vdp_shown(vdp, scene->event->time) * MARS_BUFFER_BYTES;
    bool is_packed = mars_vdp_mode(vdp) == MARS_PACKED;
    unsigned words = is_packed ? SCREEN_WIDTH / 2 : SCREEN_WIDTH;
    for (unsigned line = 0; line < mars_vdp_height(vdp); line++) {
        unsigned entry = load16(table + 2 * line);
        if (is_packed && vdp->shift && (entry & UINT8_MAX) == UINT8_MAX)
            report(scene, blame_line(RULE_SHIFT_IGNORED, "shift set", video->shifted, line),
                   "SFT is set, but line %u is not shifted, because its table entry is 0x%04X",
                   line, entry);
        if (entry + words > BUFFER_WORDS)
            report(scene, blame_line(RULE_LINE_WRAPS, "mode set", video->mode_set, line),
                   "line %u is shown from word 0x%04X, fewer than %u words from the buffer's end",
                   line, entry, words);
    }
}

void video_frame(const struct scene *scene)
{
    const struct mars_vdp *vdp = vdp_of(scene);
    const struct vdp_state *md = &scene->rules->md.vdp;
    struct moment mode_set = scene->rules->video.mode_set;
    if (mars_vdp_mode(vdp) == MARS_BLANK)
        return;
    if (mars_vdp_mode(vdp) != MARS_RUN_LENGTH)
        check_line_table(scene);
    if (md->registers[VDP_MODE_2] & VDP_2_DISPLAY &&
        (!vdp_wide(md) || vdp_height(md) != mars_vdp_height(vdp)))
        report(scene, blame_moment(RULE_LAYERS_DIFFER, "mode set", mode_set, mode_set.pc),
               "the 32X shows 320 by %u pixels over the Mega Drive's %u by %u",
               mars_vdp_height(vdp), vdp_wide(md) ? 320 : 256, vdp_height(md));
}
