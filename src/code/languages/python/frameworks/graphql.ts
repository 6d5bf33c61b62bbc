// Resolvers of Graphene, Strawberry and Ariadne.

import type { Binding } from '../../../contract/language.js';
import type { Value } from '../../../flow/values/values.js';
import type { Framework, Place, ProjectClass, Route, Wiring } from '../../../wiring/framework.js';
import { convertedInput, typeOf } from './bindings.js';
import { annotationsOf, argument, definedAt, methodNames, ownMethod, placeOf } from './calls.js';

const GRAPHENE_TYPES = ['ObjectType', 'DjangoObjectType', 'SQLAlchemyObjectType'];
const GRAPHENE_MUTATIONS = ['Mutation', 'ClientIDMutation'];
const ARIADNE_TYPES = /^ariadne\.(Query|Mutation|Subscription|Object)Type\.(field|source|set_field)$/;

const INFO: Binding = { type: 'graphql.ResolveInfo' };

/** The parent object, then `info`, then the client's arguments. A plain method has its parent for `self`. */
const bindByPosition: Route['bind'] = ({ ir }) => {
  const info = ir.explicitThis && !ir.static ? 0 : 1;
  return ir.parameters.map((parameter, position) => {
    if (position > info || parameter.rest === 'fields') return convertedInput(parameter);
    return position === info && !parameter.rest ? INFO : 'declared';
  });
};

/** Strawberry knows `info` and the parent by their types, or by these very names. */
const bindStrawberry: Route['bind'] = (handler) =>
  handler.ir.parameters.map((parameter) => {
    const type = typeOf(parameter, handler);
    if (parameter.name === 'info' || /^strawberry\.(.*\.)?Info$/.test(type)) return INFO;
    return /^(root|self|cls)$/.test(parameter.name) || type === 'strawberry.Parent'
      ? 'declared'
      : convertedInput(parameter);
  });

export const graphql: Framework = {
  onCall(call, wiring) {
    const { decorated } = call;
    const kind = ARIADNE_TYPES.exec(call.symbol ?? '')?.[1];
    const resolver = decorated ?? (call.name === 'set_field' ? call.args[1] : undefined);
    if (kind && resolver) {
      const type = kind === 'Object' ? wiring.text(argument(wiring.madeBy(call.receiver), 0, 'name')) : kind;
      addResolver(placeOf(call), 'ariadne', `${type}.${wiring.text(call.args[0])}`, resolver, wiring);
      return resolver;
    }
    const made = call.symbol === 'strawberry.type' ? wiring.classOf(decorated) : undefined;
    if (made) addStrawberryType(made, wiring);
    return made && decorated;
  },

  finish(wiring) {
    const classesOf = (parents: string[]): ProjectClass[] =>
      parents
        .flatMap((parent) => wiring.classesExtending(parent))
        .filter(({ libraryBases }) => libraryBases.some((base) => base.startsWith('graphene')));
    const fieldNames = new Map<string | undefined, string>();
    for (const made of classesOf(GRAPHENE_TYPES)) {
      for (const { name, value } of made.ir.fields) {
        const field = value?.kind === 'call' ? wiring.madeBy(wiring.member(made.value, name)) : undefined;
        if (field?.name === 'Field') fieldNames.set(wiring.classOf(field.receiver)?.ir.name, name);
      }
      for (const name of methodNames(made.value, wiring).filter((each) => /^(resolve|subscribe)_/.test(each))) {
        const handler = ownMethod(made.value, name, wiring);
        const path = `${made.ir.name}.${camelCase(name.replace(/^[a-z]+_/, ''))}`;
        addResolver(definedAt(handler, wiring) ?? placeOf(made), 'graphene', path, handler, wiring);
      }
    }
    for (const made of classesOf(GRAPHENE_MUTATIONS)) {
      const handler =
        ownMethod(made.value, 'mutate', wiring) ?? ownMethod(made.value, 'mutate_and_get_payload', wiring);
      const path = `Mutation.${camelCase(fieldNames.get(made.ir.name) ?? made.ir.name)}`;
      if (handler) addResolver(definedAt(handler, wiring) ?? placeOf(made), 'graphene', path, handler, wiring);
    }
  },
};

function addStrawberryType(made: ProjectClass, wiring: Wiring): void {
  for (const name of methodNames(made.value, wiring)) {
    const handler = ownMethod(made.value, name, wiring);
    if (annotationsOf(handler, /^(field|mutation|subscription)$/, wiring).length === 0) continue;
    addResolver(
      definedAt(handler, wiring) ?? placeOf(made),
      'strawberry',
      `${made.ir.name}.${camelCase(name)}`,
      handler,
      wiring,
    );
  }
  for (const { name, value, at } of made.ir.fields) {
    const resolver = value?.kind === 'call' ? value.args.find((each) => each.name === 'resolver') : undefined;
    const handler = resolver && wiring.evaluate(resolver.value, made.file);
    if (handler)
      addResolver({ file: made.file, at }, 'strawberry', `${made.ir.name}.${camelCase(name)}`, handler, wiring);
  }
}

function addResolver(place: Place, framework: string, path: string, handler: Value | undefined, wiring: Wiring): void {
  const bind = framework === 'strawberry' ? bindStrawberry : bindByPosition;
  wiring.route({ ...place, type: 'graphql', framework, method: 'ANY', path, handler, bind });
}

function camelCase(name: string): string {
  return name.replace(/_([a-z\d])/g, (_match, letter: string) => letter.toUpperCase());
}
