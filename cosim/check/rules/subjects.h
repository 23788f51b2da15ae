/* The checks of each subject, which rules.c hands the events to. A function that ends in `_frame`
 * is called once a video frame. */
#ifndef COSIM_CHECK_RULES_SUBJECTS_H
#define COSIM_CHECK_RULES_SUBJECTS_H

#include "cosim/check/rules/scene.h"

/* boot.c: the header and start-up. */
bool boot_has_block(struct mars_rom rom);
bool boot_is_block(const struct scene *scene, struct moment moment);
void boot_start(const struct scene *scene);
void boot_adapter_write(const struct scene *scene, struct mars_bits bits);
void boot_comm_write(const struct scene *scene, unsigned offset);

/* cache.c */
void cache_control_write(const struct scene *scene);
void cache_array_access(const struct scene *scene);

/* clobber.c: registers that a handler leaves changed. */
void clobber_note(const struct scene *scene);
void clobber_report(const struct scene *scene); /* at an RTE that has had notes */

/* dma.c: the SH-2s' DMA controllers. */
void dma_register(const struct scene *scene);
void dma_unit_written(const struct scene *scene);

/* dreq.c: the FIFO from the 68000. */
void dreq_register(const struct scene *scene, struct register_access access);
void dreq_channel_changed(const struct scene *scene, bool started);

/* exceptions.c */
void exception_taken(const struct scene *scene);
void exception_misaligned(const struct scene *scene);
void exception_halt(const struct scene *scene);
void exception_absent(const struct scene *scene);

/* interrupts.c: the SH-2s' external interrupts. */
void interrupt_enter(const struct scene *scene);
void interrupt_resume(const struct scene *scene);
void interrupt_mask(const struct scene *scene);
void interrupt_register(const struct scene *scene, struct register_access access);
void interrupt_frame(const struct scene *scene, uint64_t patience);
void interrupt_request_write(const struct scene *scene, struct mars_bits bits);

/* map.c: the memory maps, the cartridge and RV. */
bool map_is_astray(const struct scene *scene, struct moment moment);
void map_nothing(const struct scene *scene);
void map_rom(const struct scene *scene, struct mars_place place);
void map_rv_write(const struct scene *scene, struct mars_bits bits);
void map_check_interrupts(const struct scene *scene, unsigned mask);
void map_frame(const struct scene *scene);
void map_finish(const struct scene *scene);

/* mega_drive.c */
void mega_drive_access(const struct scene *scene);
void mega_drive_interrupt(const struct scene *scene);
void mega_drive_z80_write(const struct scene *scene);

/* on_chip.c: the divider, the timers and what only the boot ROM may touch. */
void on_chip_access(const struct scene *scene);
void on_chip_resume(const struct scene *scene);

/* pwm.c */
void pwm_register(const struct scene *scene, struct register_access access);

/* requests.c: the SH-2s' on-chip interrupts. */
void request_raised(const struct scene *scene);
void request_register(const struct scene *scene);
bool request_taken(const struct scene *scene); /* false if the interrupt is an external one */
void request_frame(const struct scene *scene, enum cpu cpu);

/* stack.c */
void stack_push(const struct scene *scene, uint32_t offset);
void stack_other_store(const struct scene *scene, uint32_t offset);
void stack_m68k_call(const struct scene *scene);

/* video.c: the 32X's frame buffer, palette and VDP. */
void video_buffer(const struct scene *scene, struct mars_place place);
void video_register(const struct scene *scene, struct register_access access);
void video_fm_write(const struct scene *scene, struct mars_bits bits);
void video_signal(const struct scene *scene);
void video_frame(const struct scene *scene);

#endif
