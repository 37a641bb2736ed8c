// An invisible component that passes one kind of message between the map and Python.
// Each is its own, because Streamlit sends a component again, whole, when any part of it changes.

export default function (component) {
  const link = (window.embedxMap ??= {});
  link[component.name.split("_").at(-1)] = component;
  link.changed?.();
}
