export { ProbativeError } from './core/errors.js';
