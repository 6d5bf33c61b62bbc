// Gradio serves each function of an interface or an event as an API, whose caller chooses every argument.
import type { Framework } from '../../../wiring/framework.js';
import { inputExcept, typeOf } from './bindings.js';
import { argument, placeOf } from './calls.js';

const EVENT =
  /^(on|api|render|click|submit|change|input|upload|select|load|then|success|blur|focus|release|clear|edit|like|stream|tick|stop_recording|key_up|delete|retry|undo)$/;
const DEFAULT_NAMES: Record<string, string> = { Interface: 'predict', ChatInterface: 'chat' };
const bind = inputExcept(
  (parameter, handler) =>
    /^gradio\.(Progress|OAuth\w+)$/.test(typeOf(parameter, handler)) || /^progress$/.test(parameter.name),
);

export const gradio: Framework = {
  onCall(call, wiring) {
    const isInterface = /^gradio\.(Chat)?Interface$/.test(call.symbol ?? '');
    if (!isInterface && !EVENT.test(call.name)) return undefined;
    // A component that was passed around has lost its type, and a long chain its name.
    const isComponent = call.symbol
      ? call.symbol.startsWith('gradio.')
      : wiring.importsOf(call.file).includes('gradio');
    const handler = call.decorated ?? argument(call, call.symbol === 'gradio.on' ? 1 : 0, 'fn');
    const found = isComponent ? wiring.functionOf(handler) : undefined;
    if (!found || found.ir.parameters.length === 0) return undefined;
    const path = wiring.text(call.named.get('api_name')) ?? DEFAULT_NAMES[call.name] ?? (found.ir.name || 'lambda');
    wiring.route({ ...placeOf(call), type: 'rpc', framework: 'gradio', method: 'POST', path, handler, bind });
    return call.decorated ?? wiring.create('gradio.Dependency');
  },
};
