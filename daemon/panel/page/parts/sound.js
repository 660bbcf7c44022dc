// The buzzer, the music and the effects over it, in the browser.

import { byId } from "../dom.js";

const LOUDEST = 30;
const BUZZER_GAIN = 0.07;
const TRACK_GAIN = 0.5;

export function sound(cabinet) {
  const button = byId("sound");
  let speaker = null; // a browser allows none until the page has been touched
  let choice = localStorage.getItem("sound");

  // A real cabinet makes its own noise, so there the page is silent unless it is asked.
  const wanted = () =>
    choice ? choice === "on" : cabinet.simulates("mp3") || cabinet.simulates("buzzer");

  function follow() {
    button.setAttribute("aria-pressed", wanted());
    const audible = wanted() && !document.hidden;
    speaker?.setVolume(audible ? (cabinet.status?.volume ?? 0) / LOUDEST : 0);
    speaker?.followTrack(audible ? cabinet.outputs.mp3 : undefined);
    speaker?.followEffects(cabinet.outputs.mp3?.effects, audible && !cabinet.faults.mp3);
  }

  function wake() {
    if (wanted()) speaker ??= new Speaker();
    speaker?.wake();
    follow();
  }

  button.onclick = () => {
    choice = wanted() ? "off" : "on";
    localStorage.setItem("sound", choice);
    wake();
  };
  for (const type of ["pointerup", "keydown"]) addEventListener(type, wake);
  document.addEventListener("visibilitychange", follow);
  cabinet.on("status output:mp3 lost", follow);

  // Saving a game's file can change its tracks, and brings its title screen back.
  cabinet.on("game", () => cabinet.status.screen === "title" && speaker?.forgetTracks());

  // The whole tune is played as it begins: its notes are too short to follow one by one.
  let begun = null;
  cabinet.on("lost", () => (begun = null));
  cabinet.on("output:buzzer", ({ tune, tunes_begun }) => {
    if (begun !== null && tunes_begun !== begun) speaker?.buzz(cabinet.faults.buzzer ? [] : tune);
    begun = tunes_begun;
  });
}

export class Speaker {
  #audio = new AudioContext();
  #volume = new GainNode(this.#audio, { gain: 0 });
  #buzzerGain = new GainNode(this.#audio, { gain: BUZZER_GAIN });
  #trackGain = new GainNode(this.#audio, { gain: TRACK_GAIN });
  #tracks = new Map();
  #cue = "";
  #buzzing = null;
  #playing = null;
  #effects = null; // by serial number

  constructor() {
    const softener = new BiquadFilterNode(this.#audio, { type: "lowpass", frequency: 4500 });
    this.#buzzerGain.connect(softener).connect(this.#volume);
    this.#trackGain.connect(this.#volume).connect(this.#audio.destination);
  }

  wake() {
    this.#audio.resume();
  }

  forgetTracks() {
    this.#tracks.clear();
  }

  setVolume(share) {
    this.#volume.gain.value = share;
  }

  /** `tune` is [hertz, seconds] pairs. At 0 Hz a square wave stands still, which is a rest. */
  buzz(tune) {
    this.#buzzing?.disconnect();
    if (!tune.length || this.#audio.state !== "running") return;
    this.#buzzing = new OscillatorNode(this.#audio, { type: "square" });
    let at = this.#audio.currentTime;
    for (const [hz, seconds] of tune) {
      this.#buzzing.frequency.setValueAtTime(hz, at);
      at += seconds;
    }
    this.#buzzing.connect(this.#buzzerGain);
    this.#buzzing.start();
    this.#buzzing.stop(at);
  }

  /** A simulated module plays its old `track` until the order arrives, and the rest is the order. */
  async followTrack({ track = null, asked_for, loop, tracks_begun } = {}) {
    const cue = track === null || track !== asked_for ? "" : `${track} ${tracks_begun}`;
    if (cue === this.#cue) return;
    this.#cue = cue;
    this.#playing?.stop();
    this.#playing = null;
    const buffer = cue && (await this.#load(track));
    if (!buffer || cue !== this.#cue || this.#playing) return;
    this.#playing = new AudioBufferSourceNode(this.#audio, { buffer, loop });
    this.#playing.connect(this.#trackGain);
    this.#playing.start();
  }

  /** `effects` is [serial, track] pairs. Those that were there at the first look are over. */
  followEffects(effects = [], audible = true) {
    const before = this.#effects;
    this.#effects = new Map();
    for (const [serial, track] of effects) {
      const key = `${serial} ${track}`;
      this.#effects.set(key, before?.get(key) ?? null);
      if (before && !before.has(key) && audible) this.#beginEffect(key, track);
    }
    for (const [key, source] of before ?? []) if (!this.#effects.has(key)) source?.stop();
  }

  async #beginEffect(key, track) {
    const buffer = await this.#load(track);
    if (!buffer || !this.#effects.has(key) || this.#audio.state !== "running") return;
    const source = new AudioBufferSourceNode(this.#audio, { buffer });
    source.connect(this.#trackGain);
    source.start();
    this.#effects.set(key, source);
  }

  async #load(track) {
    if (!this.#tracks.has(track)) {
      const file = await fetch(`tracks/${track}.wav`).catch(() => null);
      if (!file?.ok) return null; // an owner's own track is on the card alone
      this.#tracks.set(track, await this.#audio.decodeAudioData(await file.arrayBuffer()));
    }
    return this.#tracks.get(track);
  }
}
