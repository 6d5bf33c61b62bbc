// One view may be served under several prefixes. Its access is the same wherever the path gives the same answers.
type Question<Answer> = (path: string) => Answer;

/** A route's path, which remembers what it was asked. */
export class AskedPath {
  private readonly answers = new Map<Question<unknown>, unknown>();

  constructor(private readonly path: string) {}

  ask<Answer extends string | boolean>(question: Question<Answer>): Answer {
    const answer = question(this.path);
    this.answers.set(question, answer);
    return answer;
  }

  matches(pattern: RegExp): boolean {
    return this.ask((path) => pattern.test(path));
  }

  /** No other path is like one that was read. */
  read(): string {
    return this.ask(String);
  }

  isLike(other: string): boolean {
    return [...this.answers].every(([question, answer]) => question(other) === answer);
  }
}
