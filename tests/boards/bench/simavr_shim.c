// The little of libsimavr that ctypes cannot reach: its structs, and callbacks at full speed.
#include <stdlib.h>
#include <string.h>

#include <avr_adc.h>
#include <avr_twi.h>
#include <avr_uart.h>
#include <sim_avr.h>
#include <sim_core.h>
#include <sim_hex.h>

enum { MAX_PORTS = 11 };
typedef void (*port_changed)(int port, int levels, int outputs, uint64_t cycle);

typedef struct chip chip;
typedef struct {
  chip *chip;
  int index, address;  // of PINx, which DDRx and PORTx follow
  uint8_t held, held_high, told_levels, told_outputs;
} port;

struct chip {
  avr_t *avr;
  port ports[MAX_PORTS];
  int port_count, restarts, i2c_address, i2c_selected;
  port_changed changed;
  struct { uint8_t bytes[4096]; int count; } sent[2];  // by the UART and on the I2C bus
};

static void tell(port *p) {
  uint8_t *registers = p->chip->avr->data + p->address;
  uint8_t outputs = registers[1], levels = registers[2] & outputs;
  if (levels == p->told_levels && outputs == p->told_outputs) return;
  p->told_levels = levels, p->told_outputs = outputs;
  p->chip->changed(p->index, levels, outputs, p->chip->avr->cycle);
}

// An input that nothing holds follows its pull-up, and reads low without one.
static uint8_t read_port(avr_t *avr, avr_io_addr_t address, void *param) {
  port *p = param;
  uint8_t held = p->held & ~avr->data[address + 1];
  return (p->held_high & held) | (avr->data[address + 2] & ~held);
}

static void write_port(avr_t *avr, avr_io_addr_t address, uint8_t value, void *param) {
  avr->data[address] = value;
  tell(param);
}

static void keep(chip *c, int stream, uint8_t byte) {
  if (c->sent[stream].count < 4096) c->sent[stream].bytes[c->sent[stream].count++] = byte;
}

static void uart_sent(avr_irq_t *irq, uint32_t byte, void *c) { keep(c, 0, byte); }

static void i2c_sent(avr_irq_t *irq, uint32_t value, void *param) {
  chip *c = param;
  avr_twi_msg_irq_t message = {.u.v = value};
  int kind = message.u.twi.msg;
  if (kind & TWI_COND_START) c->i2c_selected = message.u.twi.addr >> 1 == c->i2c_address;
  if (!c->i2c_selected || !(kind & (TWI_COND_START | TWI_COND_WRITE))) return;
  if (kind & TWI_COND_WRITE) keep(c, 1, message.u.twi.data);
  avr_raise_irq(avr_io_getirq(c->avr, AVR_IOCTL_TWI_GETIRQ(0), TWI_IRQ_INPUT),
                avr_twi_irq_msg(TWI_COND_ACK, c->i2c_address << 1, 1));
}

static void never_sleep(avr_t *avr, avr_cycle_count_t cycles) {}
static void never_log(avr_t *avr, const int level, const char *format, va_list arguments) {}
static avr_cycle_count_t wake(avr_t *avr, avr_cycle_count_t when, void *param) { return 0; }

chip *chip_new(const char *model, const int *addresses, int count, port_changed changed) {
  chip *c = calloc(1, sizeof *c);
  avr_global_logger_set(never_log);
  avr_t *avr = c->avr = avr_make_mcu_by_name(model);
  avr_init(avr);
  avr->frequency = 16000000;
  avr->vcc = avr->avcc = avr->aref = 5000;
  avr->sleep = never_sleep;
  avr->codeend = avr->flashend;
  c->changed = changed, c->port_count = count;
  for (int index = 0; index < count; index++) {
    port *p = &c->ports[index];
    *p = (port){c, index, addresses[index]};
    int io = AVR_DATA_TO_IO(p->address);
    avr->io[io].r.c = read_port, avr->io[io].r.param = p;
    for (int n = 1; n <= 2; n++) {
      avr->io[io + n].w.c = write_port, avr->io[io + n].w.param = p;
      avr->io[io + n].r.c = NULL;
    }
  }
  uint32_t quiet = 0;
  avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &quiet);
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT),
                          uart_sent, c);
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_TWI_GETIRQ(0), TWI_IRQ_OUTPUT), i2c_sent, c);
  return c;
}

// The chip starts, now and after every reset, from the first address in the file.
void chip_load(chip *c, const char *hex_file) {
  ihex_chunk_p chunks;
  int count = read_ihex_chunks(hex_file, &chunks);
  // Debian's optiboot file runs on past the end of the flash.
  for (int n = 0; n < count; n++)
    for (uint32_t at = 0; at < chunks[n].size && chunks[n].baseaddr + at <= c->avr->flashend; at++)
      c->avr->flash[chunks[n].baseaddr + at] = chunks[n].data[at];
  c->avr->pc = c->avr->reset_pc = chunks[0].baseaddr;
}

int chip_run(chip *c, uint64_t until_cycle) {
  avr_t *avr = c->avr;
  if (until_cycle <= avr->cycle) return 0;
  avr_cycle_timer_register(avr, until_cycle - avr->cycle, wake, c);
  while (avr->cycle < until_cycle) {
    if (avr_run(avr) >= cpu_Done) return -1;
    if (avr->pc == 0) {
      c->restarts++;
      for (int index = 0; index < c->port_count; index++) tell(&c->ports[index]);
    }
  }
  return 0;
}

void chip_reset(chip *c) {
  avr_reset(c->avr);
  avr_regbit_set(c->avr, c->avr->reset_flags.extrf);
  for (int index = 0; index < c->port_count; index++) tell(&c->ports[index]);
}

// Sends the program into a jump to itself, as a crash might.
void chip_hang(chip *c, int interrupts_on) {
  avr_t *avr = c->avr;
  while (!avr->sreg[S_I]) avr_run(avr);
  avr->pc = 0x7000;
  memcpy(avr->flash + avr->pc, "\xff\xcf", 2);
  avr->state = cpu_Running;
  avr_sreg_set(avr, S_I, interrupts_on);
}

void chip_hold(chip *c, int index, int held, int held_high) {
  c->ports[index].held = held, c->ports[index].held_high = held_high;
}

void chip_set_millivolts(chip *c, int channel, int millivolts) {
  avr_raise_irq(avr_io_getirq(c->avr, AVR_IOCTL_ADC_GETIRQ, channel), millivolts);
}

void chip_receive(chip *c, const uint8_t *bytes, int count) {
  avr_irq_t *input = avr_io_getirq(c->avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_INPUT);
  while (count--) avr_raise_irq(input, *bytes++);
}

int chip_take(chip *c, int stream, uint8_t *bytes) {
  int count = c->sent[stream].count;
  memcpy(bytes, c->sent[stream].bytes, count);
  c->sent[stream].count = 0;
  return count;
}

void chip_attach_i2c(chip *c, int address) { c->i2c_address = address; }
int chip_restarts(chip *c) { return c->restarts; }
uint8_t *chip_ram(chip *c) { return c->avr->data; }
uint8_t *chip_flash(chip *c) { return c->avr->flash; }
