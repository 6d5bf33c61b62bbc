export { type AgentOptions, type AgentResult, runAgent, type StopReason } from './agent/agent.js';
export { answerQuestion, changeRequirement } from './agent/control.js';
export { connectModel, type ModelOptions } from './agent/model/connect.js';
export { ProbativeError } from './core/errors.js';
export { defineTool, type Tool } from './core/tool.js';
export { Store } from './store/store.js';
