const NOTHING: readonly never[] = [];

/** A named node of a syntax tree, copied out of the parser so that reading it is cheap. Comments are left out. */
export class SyntaxNode {
  children: readonly SyntaxNode[] = NOTHING;
  /** Its unnamed children, in order: keywords, operators and punctuation. */
  tokens: readonly string[] = NOTHING;

  constructor(
    readonly type: string,
    /** Its role in its parent, such as `condition`. */
    readonly field: string | undefined,
    readonly start: number,
    readonly end: number,
    /** The file's text. It is replaced once, by one of the same length in which secrets are hidden. */
    public source: string,
  ) {}

  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  /** The first child in this role. */
  child(field: string): SyntaxNode | undefined {
    for (const child of this.children) if (child.field === field) return child;
    return undefined;
  }

  /** Every child in this role. */
  all(field: string): SyntaxNode[] {
    return this.children.filter((child) => child.field === field);
  }

  /** The first child of this type. */
  find(type: string): SyntaxNode | undefined {
    for (const child of this.children) if (child.type === type) return child;
    return undefined;
  }

  /** Every child of this type. */
  filter(type: string): SyntaxNode[] {
    return this.children.filter((child) => child.type === type);
  }

  has(token: string): boolean {
    return this.tokens.includes(token);
  }
}
