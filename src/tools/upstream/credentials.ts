import { rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  type AuthProvider,
  auth,
  type OAuthClientMetadata,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import { MEGABYTE, readText, writeFileAtomic } from '../../core/files.js';
import { sha256 } from '../../core/hash.js';
import { fetchByProxy } from '../../core/proxy.js';
import type { HttpTarget } from '../target.js';

interface Saved {
  format: 1;
  redirectUrl?: string;
  client?: StoredOAuthClientInformation;
  tokens?: StoredOAuthTokens;
  discovery?: OAuthDiscoveryState;
  /** The scopes of the last sign-in, and those that the server has asked for since. */
  scope?: string;
}

/**
 * One server's OAuth state, in a file that only the user can read and that is kept apart from the store.
 * It is read on each use, so that a running gateway sees a sign-in made from another terminal.
 */
export class Credentials implements OAuthClientProvider {
  /** Set during a sign-in, when a person is there to open the page. */
  private visit: { state: string; open(url: URL): void; draft: Saved } | undefined;
  private readonly path: string;
  private verifier = '';
  private refreshing: Promise<void> | undefined;

  constructor(
    private readonly target: HttpTarget,
    home: string,
  ) {
    this.path = join(home, 'credentials', `${sha256(target.url).slice(0, 32)}.json`);
  }

  get redirectUrl(): string | undefined {
    return this.read().redirectUrl;
  }

  get clientMetadata(): OAuthClientMetadata {
    return {
      client_name: 'Probative gateway',
      redirect_uris: [this.redirectUrl ?? ''],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: this.target.oauth.clientSecret ? 'client_secret_basic' : 'none',
      scope: this.read().scope ?? this.target.oauth.scope,
    };
  }

  /** Starts afresh, in memory: the file changes only when new tokens arrive, so a failed sign-in loses nothing. */
  beginSignIn(redirectUrl: string, state: string, scope: string | undefined, open: (url: URL) => void): void {
    this.visit = { state, open, draft: { format: 1, redirectUrl, scope } };
  }

  /** `more`, with all that was granted or asked for before: a wider sign-in must not lose a scope. */
  scopeWith(more: string | undefined): string | undefined {
    const { scope, tokens } = this.read();
    const names = [more, scope, tokens?.scope].flatMap((list) => list?.match(/\S+/g) ?? []);
    return [...new Set(names)].join(' ') || undefined;
  }

  /** The next sign-in asks for it. */
  wantScope(scope: string | undefined): void {
    this.write({ scope: this.scopeWith(scope) });
  }

  /** Sends the saved token and refreshes it. Anything more takes the user, so the gateway registers with nobody on its own. */
  forTransport(): AuthProvider {
    const refresh = async (): Promise<void> => {
      const refreshed =
        this.tokens()?.refresh_token &&
        (await auth(this, { serverUrl: this.target.url, fetchFn: fetchByProxy })) === 'AUTHORIZED';
      if (!refreshed) throw new UnauthorizedError();
    };
    return {
      token: async () => this.tokens()?.access_token,
      // A refresh token may be good for one use only, so calls that fail together share one refresh.
      onUnauthorized: () => {
        this.refreshing ??= refresh().finally(() => {
          this.refreshing = undefined;
        });
        return this.refreshing;
      },
    };
  }

  signOut(): boolean {
    const existed = this.tokens() !== undefined;
    rmSync(this.path, { force: true });
    return existed;
  }

  secrets(): string[] {
    const tokens = this.tokens();
    return [tokens?.access_token, tokens?.refresh_token].filter((token) => typeof token === 'string');
  }

  state(): string {
    return this.visit?.state ?? '';
  }

  clientInformation(): StoredOAuthClientInformation | undefined {
    const { clientId, clientSecret } = this.target.oauth;
    const saved = this.read().client;
    return clientId ? { ...saved, client_id: clientId, client_secret: clientSecret } : saved;
  }

  saveClientInformation(client: StoredOAuthClientInformation): void {
    this.write({ client });
  }

  tokens(): StoredOAuthTokens | undefined {
    return this.read().tokens;
  }

  saveTokens(tokens: StoredOAuthTokens): void {
    this.write({ tokens });
  }

  discoveryState(): OAuthDiscoveryState | undefined {
    return this.read().discovery;
  }

  saveDiscoveryState(discovery: OAuthDiscoveryState): void {
    this.write({ discovery });
  }

  redirectToAuthorization(url: URL): void {
    this.visit?.open(url);
  }

  saveCodeVerifier(verifier: string): void {
    this.verifier = verifier;
  }

  codeVerifier(): string {
    return this.verifier;
  }

  invalidateCredentials(scope: 'all' | 'client' | 'tokens' | 'verifier' | 'discovery'): void {
    if (scope === 'all') this.write({ client: undefined, tokens: undefined, discovery: undefined });
    else if (scope !== 'verifier') this.write({ [scope]: undefined });
  }

  private read(): Saved {
    if (this.visit) return this.visit.draft;
    try {
      return { ...JSON.parse(readText(this.path, MEGABYTE)), format: 1 };
    } catch {
      // A missing or damaged file means that the user is not signed in.
      return { format: 1 };
    }
  }

  private write(change: Partial<Saved>): void {
    const saved = { ...this.read(), ...change };
    if (this.visit) this.visit.draft = saved;
    if (!this.visit || saved.tokens) writeFileAtomic(this.path, JSON.stringify(saved), 0o600);
  }
}
