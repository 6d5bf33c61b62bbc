import { expect, test } from 'vitest';
import { Catalogue } from '../catalogue.js';
import { inEnglish } from './glossary.js';
import { type Entry, readDictionary, writeDictionary } from './standard/dictionary.js';

test.each(['make a new folder', '新建一个文件夹'])('with no model, "%s" finds create_directory', (query) => {
  const tools = ['create_file', 'delete_directory', 'create_directory'].map((name) => ({
    name,
    description: '',
    inputSchema: {},
    readOnly: true,
    call: async () => ({ content: [] }),
  }));
  expect(new Catalogue(tools).searchLexical(query)[0]?.tool.name).toBe('create_directory');
});

test('Chinese is translated by the glossary first, then by the usual sense, and other text is left alone', () => {
  const entries: Entry[] = [
    ['馬', '马', 'Ma3', ['surname Ma', 'Malaysia']],
    ['馬', '马', 'ma3', 'horse (animal)'],
    ['把', '把', 'ba3', 'to hold'],
    ['文件夾', '文件夹', 'wen2 jian4 jia1', 'binder'],
  ];
  const dictionary = readDictionary(writeDictionary(entries));
  const translate = (text: string) => inEnglish(text, (word) => dictionary.get(word));
  expect(translate('把马馬文件夹 a.txt').split(/ +/)).toEqual(['', 'horse', 'horse', 'directory', 'folder', 'a.txt']);
  expect(translate('Plain  English.')).toBe('Plain  English.');
});
