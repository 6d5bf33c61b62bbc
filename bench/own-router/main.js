const parcels = require('./desks/parcels');
const { Switchboard } = require('./lib/switchboard');

const board = new Switchboard();
board.plug('ASK', 'parcel.track', parcels.track);
board.plug('ASK', 'parcel.search', parcels.search);
board.plug('ASK', 'parcel.label', parcels.label);
board.plug('TELL', 'parcel.print', parcels.print);
board.open(7000);
