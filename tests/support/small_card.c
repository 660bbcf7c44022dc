/* An ALSA plug-in that stands in for a sound card, so that the real aplay meets a card's limits.
 *
 *   period_bytes N   its smallest period, which is 1024 on a Pi's jack
 *   error N          opening it fails with this errno
 *
 * It throws the sound away, as fast as it comes.
 */
#include <alsa/asoundlib.h>
#include <alsa/pcm_external.h>

static int obey(snd_pcm_ioplug_t *card) { return 0; }

static snd_pcm_sframes_t played(snd_pcm_ioplug_t *card) { return card->appl_ptr; }

static const snd_pcm_ioplug_callback_t callbacks = {.start = obey, .stop = obey, .pointer = played};

static long setting(snd_config_t *config, const char *key, long value) {
    snd_config_t *found;
    if (snd_config_search(config, key, &found) == 0) snd_config_get_integer(found, &value);
    return value;
}

SND_PCM_PLUGIN_DEFINE_FUNC(small_card) {
    static const unsigned access = SND_PCM_ACCESS_RW_INTERLEAVED, format = SND_PCM_FORMAT_S16;
    int error = -setting(conf, "error", 0);
    if (error) return error;

    snd_pcm_ioplug_t *card = calloc(1, sizeof *card);
    card->version = SND_PCM_IOPLUG_VERSION;
    card->name = "small card";
    card->flags = SND_PCM_IOPLUG_FLAG_BOUNDARY_WA;
    card->callback = &callbacks;
    card->poll_fd = open("/dev/null", O_WRONLY);
    card->poll_events = POLLOUT;
    if ((error = snd_pcm_ioplug_create(card, name, stream, mode))) return error;

    long smallest = setting(conf, "period_bytes", 64);
    snd_pcm_ioplug_set_param_list(card, SND_PCM_IOPLUG_HW_ACCESS, 1, &access);
    snd_pcm_ioplug_set_param_list(card, SND_PCM_IOPLUG_HW_FORMAT, 1, &format);
    snd_pcm_ioplug_set_param_minmax(card, SND_PCM_IOPLUG_HW_CHANNELS, 1, 2);
    snd_pcm_ioplug_set_param_minmax(card, SND_PCM_IOPLUG_HW_RATE, 8000, 48000);
    snd_pcm_ioplug_set_param_minmax(card, SND_PCM_IOPLUG_HW_PERIOD_BYTES, smallest, 128 * 1024);
    snd_pcm_ioplug_set_param_minmax(card, SND_PCM_IOPLUG_HW_PERIODS, 1, 128);
    *pcmp = card->pcm;
    return 0;
}

SND_PCM_PLUGIN_SYMBOL(small_card);
