/* global AudioWorkletProcessor, registerProcessor */

/** Gathers the audio thread's small blocks into frames for the page. It is served as it is, so it imports nothing. */
class Capture extends AudioWorkletProcessor {
  constructor({ processorOptions }) {
    super();
    this.frame = new Float32Array(processorOptions.frameLength);
    this.filled = 0;
  }

  process([[block = []]]) {
    for (const sample of block) {
      this.frame[this.filled++] = sample;
      if (this.filled < this.frame.length) continue;
      this.port.postMessage(this.frame);
      this.filled = 0;
    }
    return true;
  }
}

registerProcessor("capture", Capture);
