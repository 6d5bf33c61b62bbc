// AWS Lambda: handlers that a Serverless or SAM file names, and those that only their own shape shows.
import { posix } from 'node:path';
import { isMap, parseDocument } from 'yaml';
import { fieldsOf } from '../../core/json.js';
import type { Binding } from '../contract/language.js';
import type { Value } from '../flow/values/values.js';
import { methodNamed } from '../inventory/route-rules.js';
import { sourceName } from '../ir/builder.js';
import { LineTable } from '../ir/position.js';
import { isProductFile } from '../names/paths.js';
import type { EntryType } from '../project-map.js';
import { fileAt } from './folders.js';
import type { Framework, Place, Wiring } from './framework.js';

const TEMPLATE = /(^|\/)(serverless|template|sam)[\w.-]*\.ya?ml$/;
const HANDLER_NAME = /^(lambda_?)?handler$/i;

interface Trigger {
  type: EntryType;
  method: string;
  path: string;
}

/** `endings` are those of the language's source files, and `parameters` what a handler is given. */
export function lambda(endings: readonly string[], parameters: Binding[]): Framework {
  return {
    finish(wiring) {
      const named = new Set<unknown>();
      const add = (place: Place, trigger: Trigger, handler: Value | undefined): void => {
        named.add(wiring.functionOf(handler)?.ir);
        const bind = (): Binding[] => (trigger.type === 'cron' ? [] : parameters);
        wiring.route({ ...place, ...trigger, framework: 'lambda', handler, bind });
      };
      for (const template of wiring.project.paths.filter((path) => TEMPLATE.test(path))) {
        for (const { place, name, module, exported, events } of functionsIn(template, wiring)) {
          const file = [module, module.replaceAll('.', '/')]
            .map((path) => fileAt(path, template, wiring, endings))
            .find(Boolean);
          const triggers = events.flatMap((event) => triggerOf(event, name));
          for (const trigger of triggers.length > 0 ? triggers : [{ type: 'rpc', method: 'ANY', path: name } as const])
            if (file) add(place, trigger, wiring.member(wiring.module(file), exported));
        }
      }
      for (const { path, facts } of wiring.files.values()) {
        const name = facts.functions.find((each) => HANDLER_NAME.test(each.name) && each.owner === undefined)?.name;
        const handler = name && isProductFile(path) ? wiring.member(wiring.module(path), name) : undefined;
        const found = wiring.functionOf(handler);
        const [event, context] = found?.ir.parameters.map((parameter) => sourceName(parameter.name)) ?? [];
        const hasShape = /^_?event$/.test(event ?? '') && /^_?(context|ctx)$/.test(context ?? 'ctx');
        if (!found || named.has(found.ir) || !(hasShape || facts.imports.includes('aws-lambda'))) continue;
        add(
          { file: found.file, at: found.ir.at },
          { type: 'rpc', method: 'ANY', path: `${posix.parse(path).name}.${name}` },
          handler,
        );
      }
    },
  };
}

function functionsIn(file: string, wiring: Wiring) {
  const text = wiring.project.read(file) ?? '';
  const document = parseDocument(text, { uniqueKeys: false, logLevel: 'silent' });
  const section = document.get('functions') ?? document.get('Resources');
  if (!isMap(section)) return [];
  const lines = new LineTable(text);
  const shared = document.getIn(['Globals', 'Function', 'CodeUri']);
  return section.items.flatMap(({ key, value }) => {
    const own = fieldsOf(isMap(value) ? value.toJSON() : undefined);
    const { handler, Handler = handler, CodeUri = shared, events, Events = events } = fieldsOf(own.Properties ?? own);
    const dot = typeof Handler === 'string' ? Handler.lastIndexOf('.') : -1;
    if (dot < 0) return [];
    return {
      place: { file, at: lines.at((key as { range?: number[] }).range?.[0] ?? 0) },
      name: String(key),
      module: posix.join(typeof CodeUri === 'string' ? CodeUri : '', String(Handler).slice(0, dot)),
      exported: String(Handler).slice(dot + 1),
      events: Array.isArray(Events) ? Events : Object.values(fieldsOf(Events)),
    };
  });
}

function triggerOf(event: unknown, name: string): Trigger[] {
  const fields = fieldsOf(event);
  const [kind, details] = fields.Type ? [String(fields.Type), fields.Properties] : (Object.entries(fields)[0] ?? []);
  if (!kind) return [];
  if (!/^(http|api|httpApi)$/i.test(kind))
    return [{ type: /^schedule/i.test(kind) ? 'cron' : 'queue', method: 'ANY', path: name }];
  const { method, Method = method, path, Path = path } = fieldsOf(details);
  const [verb, address] = typeof details === 'string' ? details.split(/\s+/) : [Method, Path];
  return [{ type: 'http', method: methodNamed(String(verb ?? 'ANY')), path: String(address ?? '*') }];
}
