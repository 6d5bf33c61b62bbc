// The parts of SARIF 2.1.0 that we read. All else in a log is passed over.
import { z } from 'zod';

const text = z.object({ text: z.string().optional() }).optional();
const properties = z.record(z.string(), z.unknown()).optional();

const artifactLocation = z.object({
  uri: z.string().optional(),
  uriBaseId: z.string().optional(),
  index: z.number().optional(),
});

const location = z.object({
  message: text,
  physicalLocation: z
    .object({
      artifactLocation: artifactLocation.optional(),
      region: z.object({ startLine: z.int().optional(), endLine: z.int().optional(), snippet: text }).optional(),
    })
    .optional(),
});

const rule = z.object({
  id: z.string(),
  name: z.string().optional(),
  shortDescription: text,
  help: text,
  messageStrings: z.record(z.string(), text).optional(),
  defaultConfiguration: z.object({ level: z.string().optional() }).optional(),
  relationships: z.array(z.object({ target: z.unknown() })).optional(),
  properties,
});

const result = z.object({
  ruleId: z.string().optional(),
  ruleIndex: z.number().optional(),
  rule: z.object({ id: z.string().optional() }).optional(),
  kind: z.string().optional(),
  level: z.string().optional(),
  baselineState: z.string().optional(),
  message: z
    .object({ text: z.string().optional(), id: z.string().optional(), arguments: z.array(z.string()).optional() })
    .optional(),
  locations: z.array(location).nullish(),
  codeFlows: z
    .array(
      z.object({ threadFlows: z.array(z.object({ locations: z.array(z.object({ location: location.optional() })) })) }),
    )
    .optional(),
  suppressions: z.array(z.object({ status: z.string().optional() })).nullish(),
  taxa: z.array(z.unknown()).optional(),
  properties,
});

const component = z.object({ name: z.string(), rules: z.array(rule).nullish() });

const run = z.object({
  tool: z.object({ driver: component, extensions: z.array(component).optional() }),
  originalUriBaseIds: z.record(z.string(), artifactLocation).optional(),
  artifacts: z.array(z.object({ location: artifactLocation.optional() })).optional(),
  results: z.array(result).nullish(),
});

export const sarifLogSchema = z.object({ version: z.literal('2.1.0'), runs: z.array(run) });

export type SarifRun = z.output<typeof run>;
export type SarifRule = z.output<typeof rule>;
export type SarifResult = z.output<typeof result>;
export type SarifLocation = z.output<typeof location>;
