const wire = require('wire-socket');

class Switchboard {
  constructor() {
    this.lines = new Map();
  }

  plug(verb, address, clerk) {
    this.lines.set(`${verb} ${address}`, clerk);
  }

  open(port) {
    wire.accept(port, async (frame) => {
      const slip = wire.unpack(frame);
      const clerk = this.lines.get(`${slip.verb} ${slip.address}`);
      return wire.pack(clerk ? await clerk(slip) : { missing: true });
    });
  }
}

module.exports = { Switchboard };
