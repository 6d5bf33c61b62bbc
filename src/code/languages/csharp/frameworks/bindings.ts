import type { Binding } from '../../../contract/language.js';
import type { Annotation, FunctionIR } from '../../../ir/ir.js';
import { lastName } from '../../../ir/walk.js';

const SERVICE_TYPE =
  /^(I(?!FormFile|FormCollection|Enumerable|List|Dictionary|Collection)[A-Z]\w*|Http(Request|Response|Client)|CancellationToken|ClaimsPrincipal|\w*(Context|Db|Service|Services|Repository|Manager|Factory|Connection|DataSource))$/;

export function attributesNamed(subject: { annotations?: Annotation[] }, name: RegExp): Annotation[] {
  return (subject.annotations ?? []).filter(({ target }) => name.test(lastName(target)));
}

/** Whatever is not a service is bound from the request. */
export function bindParameters({ parameters }: FunctionIR): Binding[] {
  return parameters.map((parameter) => {
    if (attributesNamed(parameter, /^(From(Body|Form|Query|Route|Header)|AsParameters)$/).length > 0) return 'input';
    if (attributesNamed(parameter, /Services$/).length > 0) return 'declared';
    const mayBeService = parameter.type && SERVICE_TYPE.test(lastName(parameter.type));
    return mayBeService ? { supplied: SERVICE_TYPE.source, services: true } : 'input';
  });
}
