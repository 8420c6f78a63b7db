/* An Arduino Uno in simavr, held back to real time.
 *
 * arduino ELF FD: the serial line is the open file FD. Each line of stdin sets an input, as "a CHANNEL MILLIVOLTS"
 * or "d PIN LEVEL" (pins 0 to 7). Each change of the LED is printed as "led 0" or "led 1". It stops when stdin closes.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include <simavr/avr_adc.h>
#include <simavr/avr_ioport.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>

enum { CLOCK_HZ = 16000000, SLICES_PER_S = 1000, LED_BIT = 5 };

static int serial;

static void on_byte(avr_irq_t *irq, uint32_t value, void *unused) {
  unsigned char byte = value;
  (void)!write(serial, &byte, 1); /* like a real board, it drops what nobody reads */
}

static void on_led(avr_irq_t *irq, uint32_t value, void *unused) { dprintf(1, "led %u\n", value & 1); }

static double now_s(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

static void take_inputs(avr_t *avr) {
  char text[32], kind;
  int number, value;
  while (fgets(text, sizeof text, stdin) && sscanf(text, "%c %d %d", &kind, &number, &value) == 3) {
    if (kind == 'd') { /* or the pull-up would win at the next write to the port */
      avr_ioport_external_t held = {.name = 'D', .mask = 1 << number, .value = value << number};
      avr_ioctl(avr, AVR_IOCTL_IOPORT_SET_EXTERNAL('D'), &held);
    }
    uint32_t part = kind == 'a' ? AVR_IOCTL_ADC_GETIRQ : AVR_IOCTL_IOPORT_GETIRQ('D');
    avr_raise_irq(avr_io_getirq(avr, part, number), value);
  }
  if (feof(stdin)) exit(0);
  clearerr(stdin);
}

int main(int count, char **arguments) {
  elf_firmware_t firmware = {0};
  if (count != 3 || elf_read_firmware(arguments[1], &firmware)) return 2;
  serial = atoi(arguments[2]);
  fcntl(0, F_SETFL, O_NONBLOCK);
  avr_t *avr = avr_make_mcu_by_name("atmega328p");
  avr_init(avr);
  avr_load_firmware(avr, &firmware);
  avr->frequency = CLOCK_HZ;
  avr->vcc = avr->avcc = avr->aref = 5000;
  uint32_t no_flags = 0;
  avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &no_flags);
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT), on_byte, NULL);
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ('B'), LED_BIT), on_led, NULL);

  double started_s = now_s();
  for (uint64_t slice = 1;; slice++) {
    while (avr->cycle < slice * (CLOCK_HZ / SLICES_PER_S))
      if (avr_run(avr) >= cpu_Done) return 1;
    unsigned char byte;
    for (int taken = 0; taken < 4 && read(serial, &byte, 1) == 1; taken++)
      avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_INPUT), byte);
    take_inputs(avr);
    double ahead_s = started_s + (double)slice / SLICES_PER_S - now_s();
    if (ahead_s > 0) usleep(ahead_s * 1e6);
  }
}
