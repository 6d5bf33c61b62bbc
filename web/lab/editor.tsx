import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { Draft } from '../../src/app/console/lab';
import { LIST_MS, send, useApi } from '../api';
import { navigate, usePlace } from '../router';
import { Action } from '../ui/controls';
import { Badge } from '../ui/marks';
import { Empty, Loaded, Panel } from '../ui/page';
import type { WorkspaceProps } from './area';
import { editOf, setEdit, useUnsaved } from './edits';

export function Editor({
  path,
  workspace: { folder },
  frozen,
  at,
  onChange,
}: WorkspaceProps & { path: string }): ReactNode {
  const { query, amended } = usePlace();
  const url = at('file', path);
  const isUnsaved = useUnsaved(folder).includes(path);
  const edit = editOf(folder, path);
  const opened = useApi<Draft>(url, LIST_MS, { revision: String(isUnsaved) });
  // Stands in from a save until the file has been read again.
  const [reread, setReread] = useState<{ draft: Draft; over?: Draft }>();
  if (reread && reread.over !== opened.data) setReread(undefined);
  const draft = reread?.draft ?? opened.data;
  /** Takes up the file as it is on disk. What was typed in the meantime stays, as an edit of that. */
  const settle = async (): Promise<void> => {
    const onDisk = await send<Draft>('GET', url);
    const latest = editOf(folder, path);
    setReread({ draft: onDisk, over: opened.data });
    setEdit(folder, path, latest && latest !== edit ? { ...latest, basedOn: onDisk.digest } : undefined);
    onChange();
  };
  const remove = async (): Promise<void> => {
    await send('DELETE', url);
    navigate(amended({ file: undefined, line: undefined }), true);
    setEdit(folder, path);
    onChange();
  };
  // A file that is gone keeps its edit in view, so that it can be saved again or discarded.
  const shown = draft ?? (edit && opened.error && { text: '', digest: edit.basedOn });
  return (
    <Panel className="fill" title={path} tools={(frozen || edit) && <Badge value={frozen ? 'frozen' : 'unsaved'} />}>
      <Loaded from={{ ...opened, data: shown }}>
        {({ text, digest }) =>
          text === null ? (
            <Empty title="This file is not text." />
          ) : (
            <NumberedText
              text={edit?.text ?? text}
              readOnly={frozen}
              onChange={(typed) => {
                setEdit(folder, path, typed === text ? undefined : { text: typed, basedOn: edit?.basedOn ?? digest });
                // The file that opens by default may change with the folder, and must not while the user types.
                if (query.file === undefined) navigate(amended({ file: path }), true);
              }}
            />
          )
        }
      </Loaded>
      {!frozen && (
        <div className="row actions">
          <Action className="primary" disabled={!edit} run={() => send('PUT', url, edit).then(settle)}>
            Save and validate
          </Action>
          <Action disabled={!edit} run={() => setEdit(folder, path)}>
            Discard
          </Action>
          <Action confirm={`Delete ${path}?`} run={remove}>
            Delete
          </Action>
        </div>
      )}
    </Panel>
  );
}

/** Lines do not wrap, so that each has one number. The URL's `line` is selected. */
function NumberedText({
  text,
  readOnly,
  onChange,
}: {
  text: string;
  readOnly: boolean;
  onChange(text: string): void;
}): ReactNode {
  const line = Number(usePlace().query.line);
  const area = useRef<HTMLTextAreaElement>(null);
  const numbers = useRef<HTMLPreElement>(null);
  useEffect(() => {
    const { current } = area;
    const lines = current?.value.split('\n') ?? [];
    if (!current || lines[line - 1] === undefined) return;
    const end = lines.slice(0, line).join('\n').length;
    current.focus();
    current.setSelectionRange(end - (lines[line - 1]?.length ?? 0), end);
    current.scrollTop = (line - 1) * Number.parseFloat(getComputedStyle(current).lineHeight) - current.clientHeight / 2;
  }, [line]);
  return (
    <div className="editor">
      <pre ref={numbers} className="gutter" aria-hidden="true">
        {text
          .split('\n')
          .map((_line, index) => index + 1)
          .join('\n')}
      </pre>
      <textarea
        ref={area}
        aria-label="Content"
        wrap="off"
        spellCheck={false}
        readOnly={readOnly}
        value={text}
        onChange={(event) => onChange(event.target.value)}
        onScroll={(event) => numbers.current?.scrollTo(0, event.currentTarget.scrollTop)}
      />
    </div>
  );
}
