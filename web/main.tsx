import { createRoot } from 'react-dom/client';
import { adoptToken } from './api';
import { Shell } from './shell';
import { dropRepeats } from './ui/clicks';
import { followKeys } from './ui/keys';
import './styles/base.css';
import './styles/parts.css';
import './styles/tables.css';
import './styles/pictures.css';

adoptToken();
dropRepeats();
followKeys();
// A new start-up URL pasted into an open tab differs only in its fragment, which loads nothing by itself.
window.addEventListener('hashchange', () => adoptToken() && location.reload());
const root = document.getElementById('root');
if (root) createRoot(root).render(<Shell />);
