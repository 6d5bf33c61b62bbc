import type { Language } from '../contract/language.js';
import { LANGUAGES } from '../languages/languages.js';
import type { LanguageName } from '../names/file-kinds.js';
import { Categories, RuleSet, type RuleSource } from '../rules/rule-set.js';

export interface Toolkit {
  language: Language;
  rules: RuleSet;
}

/** Parsed rule files: plain data, which a worker can be sent. */
export interface RuleBundle {
  shared: RuleSource[];
  byLanguage: Partial<Record<LanguageName, RuleSource[]>>;
  user: RuleSource[];
}

/** Each language with its rules, put together on first use. */
export class Toolkits {
  readonly categories: Categories;
  private readonly loaded = new Map<LanguageName, Promise<Toolkit>>();

  constructor(readonly bundle: RuleBundle) {
    this.categories = new Categories([...bundle.shared, ...Object.values(bundle.byLanguage).flat(), ...bundle.user]);
  }

  get(name: LanguageName): Promise<Toolkit> {
    const toolkit = this.loaded.get(name) ?? this.load(name);
    this.loaded.set(name, toolkit);
    return toolkit;
  }

  private async load(name: LanguageName): Promise<Toolkit> {
    const { language } = await LANGUAGES[name]();
    const { shared, byLanguage, user } = this.bundle;
    const sources = [...shared, ...(byLanguage[name] ?? []), ...user].filter(
      ({ file }) => file.language?.includes(name) ?? true,
    );
    return { language, rules: new RuleSet(sources, this.categories, language.semantics.caseInsensitive === true) };
  }
}
