// What other parts use: readMcpConfig, then connectServers(config, store).catalogue; or new Catalogue(tools).
export { ActiveSet } from './activation.js';
export { Catalogue, type CatalogueTool, type Hit, type SearchResult } from './catalogue.js';
export { type McpConfig, readMcpConfig } from './config.js';
export { definitionOf, tokensOf } from './definition.js';
export { nearestNames } from './names.js';
export { type Permission, type Policy, permissionFor } from './policy.js';
export { connectServers, type LocalDomain, type Servers } from './servers.js';
export { signatureOf, summaryOf } from './signature.js';
export { type ArgumentProblem, checkArguments, describeProblems } from './validation.js';
