// Every browser test is in this one run, so that all share a browser, a console and a store. They run in this order.
import './views/frame.js';
import './views/audits.js';
import './views/triage.js';
import './views/agents.js';
import './views/traffic.js';
import './views/gateway.js';
import './views/workspace.js';
import './views/trials.js';
import './views/long-paths.js';
