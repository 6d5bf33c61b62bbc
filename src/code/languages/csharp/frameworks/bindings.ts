import type { Annotation, FunctionIR, Parameter } from '../../../ir/ir.js';
import { lastName } from '../../../ir/walk.js';
import type { Binding } from '../../language.js';

const SERVICE_TYPE =
  /^(I(?!FormFile|FormCollection|Enumerable|List|Dictionary|Collection)[A-Z]\w*|Http(Request|Response|Client)|CancellationToken|ClaimsPrincipal|\w*(Context|Db|Service|Services|Repository|Manager|Factory|Connection|DataSource))$/;

export function attributesNamed(subject: { annotations?: Annotation[] }, name: RegExp): Annotation[] {
  return (subject.annotations ?? []).filter(({ target }) => name.test(lastName(target)));
}

/** Whatever is not a service is bound from the request. */
export function bindParameters({ parameters }: FunctionIR): Binding[] {
  return parameters.map((parameter) => (isService(parameter) ? 'declared' : 'input'));
}

function isService(parameter: Parameter): boolean {
  if (attributesNamed(parameter, /^From(Body|Form|Query|Route|Header)$/).length > 0) return false;
  return (
    attributesNamed(parameter, /Services$/).length > 0 ||
    SERVICE_TYPE.test(parameter.type ? lastName(parameter.type) : '')
  );
}
