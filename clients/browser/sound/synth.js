/** Four instruments made of oscillators and noise, after the gayageum, daegeum, buk and jing. */

export class Synth {
  #context;
  #out;
  #noise;

  /** @param {BaseAudioContext} context @param {AudioNode} out */
  constructor(context, out) {
    this.#context = context;
    this.#out = out;
    this.#noise = context.createBuffer(1, context.sampleRate, context.sampleRate);
    this.#noise.getChannelData(0).forEach((_, n, samples) => {
      samples[n] = Math.random() * 2 - 1;
    });
  }

  /** A plucked string that is bent up into its note. @param {number} at @param {number} hz */
  pluck(at, hz, volume = 0.3) {
    this.tone(at, 0.7, volume, "triangle", hz * 0.98, hz);
    this.tone(at, 0.15, volume / 4, "sawtooth", hz * 2);
  }

  /** @param {number} at @param {number} hz */
  flute(at, hz, seconds = 0.8, volume = 0.2) {
    this.tone(at, seconds, volume, "sine", hz * 0.97, hz, 0.12);
    this.wind(at, seconds, volume / 4, hz * 2, hz * 2, 0.12);
  }

  /** @param {number} at */
  drum(at, hz = 110, volume = 0.5) {
    this.tone(at, 0.25, volume, "sine", hz * 1.6, hz / 2);
    this.wind(at, 0.05, volume / 2, hz * 8, hz * 4);
  }

  /** Partials that are not harmonics make it metal. @param {number} at */
  gong(at, hz = 150, seconds = 2, volume = 0.22) {
    for (const [n, ratio] of [1, 1.51, 2.32, 3.17].entries()) {
      this.tone(at, seconds / (1 + n / 2), volume / (n + 1), "sine", hz * ratio);
    }
  }

  /**
   * @param {number} at @param {number} seconds @param {number} volume
   * @param {OscillatorType} type @param {number} fromHz
   */
  tone(at, seconds, volume, type, fromHz, toHz = fromHz, attack = 0.005) {
    const source = new OscillatorNode(this.#context, { type });
    source.frequency
      .setValueAtTime(fromHz, at)
      .exponentialRampToValueAtTime(toHz, at + seconds * 0.6);
    this.#voice(source, source, at, seconds, volume, attack);
  }

  /** @param {number} at @param {number} seconds @param {number} volume @param {number} fromHz @param {number} toHz */
  wind(at, seconds, volume, fromHz, toHz, attack = 0.01) {
    const source = new AudioBufferSourceNode(this.#context, { buffer: this.#noise, loop: true });
    const band = new BiquadFilterNode(this.#context, { type: "bandpass", Q: 1.4 });
    band.frequency.setValueAtTime(fromHz, at).exponentialRampToValueAtTime(toHz, at + seconds);
    this.#voice(source, source.connect(band), at, seconds, volume, attack);
  }

  /**
   * @param {AudioScheduledSourceNode} source @param {AudioNode} last
   * @param {number} at @param {number} seconds @param {number} volume @param {number} attack
   */
  #voice(source, last, at, seconds, volume, attack) {
    const envelope = new GainNode(this.#context, { gain: 0 });
    envelope.gain.setValueAtTime(0, at).linearRampToValueAtTime(volume, at + attack);
    envelope.gain.exponentialRampToValueAtTime(0.001, at + seconds);
    last.connect(envelope).connect(this.#out);
    source.onended = () => envelope.disconnect();
    source.start(at);
    source.stop(at + seconds);
  }
}
