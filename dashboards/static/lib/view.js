// A value in an html`…` template is always text or a property. It is never parsed as markup.
export const html = htm.bind(preact.h);
export const createContext = preact.createContext;
export const render = preact.render;
export const useContext = preactHooks.useContext;
export const useEffect = preactHooks.useEffect;
export const useId = preactHooks.useId;
export const useLayoutEffect = preactHooks.useLayoutEffect;
export const useRef = preactHooks.useRef;
export const useState = preactHooks.useState;
