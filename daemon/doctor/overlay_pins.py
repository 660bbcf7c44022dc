"""What each of the firmware's overlays takes from the header.

The facts are from the compiled overlays and their README, as of February 2024, and from the
Picade's own overlay. A word in an overlay's entry is one of these:

    25, 2-21      these pins
    int_pin=25    this pin, unless that parameter names another
    I2C3:4,5      a bus on this pair of pins, unless a parameter such as pins_2_3 names another
    SPI0          a bus's clock and data
    SPI0.1        those and one chip-select, unless a parameter such as spi1-0 names another
    I2S           the four pins of a sound card
"""

_I2C = "I2C1:2,3"
_CARD = f"I2S {_I2C}"
_SPI = "SPI0.0 7"  # with both chip-selects

# The overlays that take the same, and what that is.
_GROUPS = {
    # Nothing, unless a parameter names a pin.
    "act-led cma disable-bt disable-emmc2 disable-wifi dwc-otg dwc2 gpio-no-bank0-irq gpio-no-irq "
    "highperi miniuart-bt nospi10 pcie-32bit-dma pciex1-compat pi3-act-led pi3-disable-bt "
    "pi3-disable-wifi pi3-miniuart-bt ramoops ramoops-pi4 rpi-backlight rpi-ft5406 rpi-poe "
    "rpi-poe-plus sdhost upstream upstream-pi4 vl805 edt-ft5406 vc4-fkms-v3d vc4-fkms-v3d-pi4 "
    "vc4-kms-v3d vc4-kms-v3d-pi4 vc4-kms-dsi-7inch vc4-kms-dsi-generic "
    "vc4-kms-dsi-waveshare-panel arducam-64mp arducam-pivariety imx219 imx258 imx290 imx296 imx327 "
    "imx378 imx462 imx477 imx519 imx708 ov2311 ov5647 ov64a40 ov7251 ov9281 tc358743": "",
    # Buses.
    "i2c0": "I2C0:0,1",
    "i2c1 i2c-bcm2708 i2c-fan i2c-mux i2c-pwm-pca9685a i2c-rtc i2c-sensor ads1015 ads1115 mcp342x "
    "mlx90640 pca953x pcf857x piglow ssd1306 tpm-slb9673": _I2C,
    "i2c2-pi5": "I2C2:4,5",
    "i2c3": "I2C3:4,5",
    "i2c3-pi5": "I2C3:6,7",
    "i2c4": "I2C4:8,9",
    "i2c5": "I2C5:12,13",
    "i2c6": "I2C6:22,23",
    "i2c-gpio i2c-rtc-gpio": "i2c_gpio_sda=23 i2c_gpio_scl=24",
    "uart0 uart1 midi-uart0 midi-uart1": "UART:14,15",
    "uart2 uart1-pi5 midi-uart2 midi-uart1-pi5": "UART-A:0,1",
    "uart3 uart2-pi5 midi-uart3 midi-uart2-pi5": "UART-B:4,5",
    "uart4 uart3-pi5 midi-uart4 midi-uart3-pi5": "UART-C:8,9",
    "uart5 uart4-pi5 midi-uart5 midi-uart4-pi5": "UART-D:12,13",
    "spi0-0cs spi0-1cs spi0-2cs spi1-1cs spi1-2cs spi1-3cs": "",  # see `Overlay.chip_selects`
    "spi2-1cs spi2-2cs spi2-3cs": "",  # not on the header before the Pi 5
    "spi3-1cs spi2-1cs-pi5": "1-3 cs0_pin=0",
    "spi3-2cs spi2-2cs-pi5": "1-3 cs0_pin=0 cs1_pin=24",
    "spi4-1cs spi3-1cs-pi5": "5-7 cs0_pin=4",
    "spi4-2cs spi3-2cs-pi5": "5-7 cs0_pin=4 cs1_pin=25",
    "spi5-1cs": "13-15 cs0_pin=12",
    "spi5-2cs": "13-15 cs0_pin=12 cs1_pin=26",
    "spi6-1cs": "19-21 cs0_pin=18",
    "spi6-2cs": "19-21 cs0_pin=18 cs1_pin=27",
    "sdio": "22-27",
    "smi": "2-25",
    "w1-gpio dht11": "gpiopin=4",
    "w1-gpio-pullup": "gpiopin=4 extpullup=5",
    # Single pins.
    "gpio-charger pwm-gpio pwm-pio": "gpio=4",
    "gpio-fan": "gpiopin=12",
    "gpio-hog": "gpio=26",
    "gpio-ir gpio-ir-tx pwm-ir-tx": "gpio_pin=18",
    "gpio-key": "gpio=3",
    "gpio-led": "gpio=19",
    "gpio-poweroff": "gpiopin=26",
    "gpio-shutdown": "gpio_pin=3",
    "hdmi-backlight-hwhack-gpio": "gpio_pin=17",
    "pps-gpio": "gpiopin=18",
    "pwm": "pin=18",
    "pwm-2chan": "pin=18 pin2=19",
    "pwm-gpio-fan": "fan_gpio=18",
    "rotary-encoder": "pin_a=4 pin_b=17",
    # Sound.
    "audremap": "PWM:12,13",
    "adau7002-simple applepi-dac audioinjector-bare-i2s dionaudio-kiwi dionaudio-loco "
    "hifiberry-dac hifiberry-dacplusdsp i2s-dac pibell pifi-dac-zero rpi-dac tc358743-audio "
    "ugreen-dabboard": "I2S",
    "akkordion-iqdacplus allo-katana-dac-audio allo-piano-dac-pcm512x-audio "
    "audioinjector-wm8731-audio dionaudio-loco-v2 fe-pi-audio hifiberry-amp hifiberry-dacplus "
    "hifiberry-dacplusadc hifiberry-dacplusadcpro hifiberry-digi i-sabre-q2m iqaudio-codec "
    "iqaudio-dac iqaudio-digi-wm8804-audio justboom-both justboom-dac justboom-digi mbed-dac "
    "pifi-dac-hd proto-codec rpi-proto rpi-codeczero rpi-dacplus rpi-dacpro "
    "rra-digidac1-wm8741-audio wm8960-soundcard": _CARD,
    "adau1977-adc audioinjector-ultra": f"{_CARD} 5",
    "allo-boss-dac-pcm512x-audio": f"{_CARD} 6",
    "allo-boss2-dac-audio hifiberry-digi-pro": f"{_CARD} 5 6",
    "allo-digione": f"{_CARD} 5 6 17",
    "allo-piano-dac-plus-pcm512x-audio": f"{_CARD} 6 25",
    "audioinjector-addons": f"{_CARD} 5 22-24 27",
    "audioinjector-isolated-soundcard": f"{_CARD} 5 17",
    "audiosense-pi dacberry400 superaudioboard": f"{_CARD} 26",
    "chipdip-dac": "I2S 4-6 12 13 24 27",
    "cirrus-wm5102 rpi-cirrus-wm5102": f"{_CARD} {_SPI} 17 22 27",
    "ghost-amp": f"{_CARD} 5 22-24",
    "googlevoicehat-soundcard": "I2S 16",
    "hifiberry-amp100": f"{_CARD} 4 17",
    "hifiberry-amp3": f"{_CARD} 17 23",
    "hifiberry-amp4pro": f"{_CARD} 4",
    "hifiberry-dacplushd": f"{_CARD} 16",
    "iqaudio-dacplus rpi-digiampplus": f"{_CARD} 22",
    "max98357a": "I2S sdmode-pin=4",
    "merus-amp": f"{_CARD} 8 14 15 17 23",
    "pifi-40": f"{_CARD} 23",
    "pifi-mini-210": f"{_CARD} 23 24",
    "pisound": f"I2S {_SPI} 12 13 16 17 24-26",
    # Screens.
    "adafruit18 adafruit-st7735r": "SPI0.0 dc_pin=24 reset_pin=25 led_pin=18",
    "gc9a01": "SPI0.0 18 25 27",
    "hd44780-lcd": "pin_d4=6 pin_d5=13 pin_d6=19 pin_d7=26 pin_en=21 pin_rs=20",
    "hy28a hy28b hy28b-2017": f"{_SPI} 17 ledgpio=18 resetgpio=25",
    "media-center": f"{_SPI} 12 23-25",
    "minipitft13": f"{_SPI} 25 26",
    "mz61581": f"{_SPI} 4 15 18 25",
    "papirus": f"SPI0.0 {_I2C} 14 15 23-25",
    "piscreen piscreen2r": f"{_SPI} 17 22 24 25",
    "pitft22": f"{_SPI} 25",
    "pitft28-capacitive": f"SPI0.0 {_I2C} 24 25",
    "pitft28-resistive pitft35-resistive": f"{_SPI} 24 25",
    "sainsmart18": "SPI0.0 dc_pin=24 reset_pin=25",
    "sh1106-spi ssd1306-spi ssd1331-spi ssd1351-spi": f"{_SPI} dc_pin=24 reset_pin=25",
    "tinylcd35": f"{_SPI} 4 5 17 18 22-25 27",
    "watterott-display rpi-display": f"{_SPI} 18 23-25",
    "vga666 vc4-kms-vga666": "2-21",
    "dpi18 vc4-kms-dpi-generic vc4-kms-kippah-7inch": "0-21",
    "dpi24 dpi18cpadhi vc4-kms-dpi-panel vc4-kms-dpi-hyperpixel2r vc4-kms-dpi-hyperpixel4 "
    "vc4-kms-dpi-hyperpixel4sq": "0-27",
    # Other chips and boards.
    "ads7846 tpm-slb9670": "SPI0.1",
    "anyspi fbtft maxtherm mcp23s17 mcp3008 mcp3202 mipi-dbi-spi rpi-tv spi-rtc": "SPI0.0",
    "apds9960 mcp23017": f"{_I2C} gpiopin=4",
    "at86rf233": "SPI0.0 interrupt=23 reset=24 sleep=25",
    "cap1106": f"{_I2C} int_pin=4",
    "enc28j60 w5500": "SPI0.0 int_pin=25",
    "exc3000 ilitek251x iqs550 mpu6050": f"{_I2C} interrupt=4",
    "goodix": f"{_I2C} interrupt=4 reset=17",
    "mcp2515 mcp2515-can0 mcp251xfd": "SPI0.0 interrupt=25",
    "mcp2515-can1": "SPI0.1 interrupt=25",
    "picade": "I2S 4-6 8-12 16 17 22-27",
    "pifacedigital": "SPI0.0 25",
    "qca7000": "SPI0.0 int_pin=23",
    "rpi-sense rpi-sense-v2": f"{_I2C} 23",
    "sc16is750-i2c sc16is752-i2c": f"{_I2C} int_pin=24",
    "sc16is752-spi0": "SPI0.0 int_pin=24",
    "sc16is752-spi1": "SPI1.0 int_pin=24",
    "seeed-can-fd-hat-v1": "SPI0.0 SPI1.0 24 25",
    "seeed-can-fd-hat-v2": f"{_SPI} {_I2C} 24 25",
    "waveshare-can-fd-hat-mode-a": "SPI0.0 SPI1 16 25 26",
    "waveshare-can-fd-hat-mode-b": f"{_SPI} 16 25",
    "wittypi": f"{_I2C} led_gpio=17",
}
_TAKES = {name: takes.split() for names, takes in _GROUPS.items() for name in names.split()}
_NOT_ON_A_PI5 = ("i2c4", "i2c5", "i2c6", "uart5", "spi4-1cs", "spi4-2cs", "spi6-1cs", "spi6-2cs")


def takes(name: str, pi5: bool) -> list[str] | None:
    """None for an overlay that is not known. A Pi 5 loads NAME-pi5 for NAME, if there is one."""
    if pi5 and name in _NOT_ON_A_PI5:
        return []
    for spelling in (f"{name}-pi5" if pi5 else name, name, name.removesuffix("-pi5")):
        if spelling in _TAKES:
            return _TAKES[spelling]
    return None
