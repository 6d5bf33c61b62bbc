/** Calls in one chain that describes a route, such as `get(list).post(create).layer(auth)`. */
export const MAX_ROUTE_CHAIN = 24;
/** A controller's ancestors that are searched for prefixes and filters. */
export const MAX_CONTROLLER_ANCESTORS = 40;
/** Patterns reached from one of Django's `urlpatterns`. Lists that include each other multiply. */
export const MAX_URL_PATTERNS = 50_000;
/** Characters in the brackets of a Blade directive or of Razor's `Html.Raw`. */
export const MAX_TEMPLATE_ARGUMENT_CHARACTERS = 4000;
/** Brackets, one inside the other, there and in an expression of JSP or Thymeleaf. */
export const MAX_TEMPLATE_BRACKETS = 20;
/** Characters of a PHP doc comment that is read for annotations and types. */
export const MAX_DOC_COMMENT_CHARACTERS = 8000;
