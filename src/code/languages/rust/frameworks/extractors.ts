import type { Binding } from '../../../contract/language.js';
import { lastName } from '../../../ir/walk.js';
import type { HandlerFunction } from '../../../wiring/framework.js';

const FROM_REQUEST =
  /^(Path|Query|Form|Json|Multipart|MultipartForm|TypedMultipart|String|Bytes|Body|Payload|HeaderMap|TypedHeader|Header|CookieJar|Cookies|RawQuery|RawForm|RawPathParams|Uri|OriginalUri|Host|WebSocketUpgrade|Validated\w*)$/;

/** An extractor's type says whether the client sent the value. State and extensions are the server's own. */
export function bindExtractors({ ir }: HandlerFunction): Binding[] {
  return ir.parameters.map(({ annotations }) =>
    annotations?.some(({ target }) => FROM_REQUEST.test(lastName(target))) ? 'input' : 'declared',
  );
}
