/* QEMU's MPS2 AN500, with only 16 KB of its RAM. What the variables leave is the stack. */
MEMORY {
  FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 256K
  RAM (rw) : ORIGIN = 0x20000000, LENGTH = 16K
}
ENTRY(reset)
SECTIONS {
  .text : {
    LONG(ram_end) KEEP(*(.vectors)) *(.text*) *(.rodata*)
    . = ALIGN(4);
    constructors = .; KEEP(*(.init_array*)) constructors_end = .;
  } > FLASH
  .ARM.exidx : { *(.ARM.exidx*) } > FLASH
  .data : ALIGN(4) { ram = .; *(.data*) . = ALIGN(4); data_end = .; } > RAM AT > FLASH
  data_image = LOADADDR(.data);
  .bss : { *(.bss*) *(COMMON) . = ALIGN(4); variables_end = .; } > RAM
  ram_end = ORIGIN(RAM) + LENGTH(RAM);
}
