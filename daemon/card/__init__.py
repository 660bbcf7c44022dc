"""Setting a cabinet up, and changing it, through the SD card's boot partition."""
