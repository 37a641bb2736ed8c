// From the map's coordinates, which lie between -1 and 1, to pixels. A 2D map is a 3D one seen from the front.

class Camera {
  constructor(dims, extent) {
    this.solid = dims === 3;
    this.extent = extent;
    this.state = this.home();
  }

  // The point looked at, the logarithm of the zoom, and two angles.
  home() {
    return this.solid ? [0, 0, 0, 0, 0.5, 0.3] : [0, 0, 0, 0, 0, 0];
  }

  get zoom() {
    return Math.exp(this.state[3]);
  }

  // Pixels for one unit, without any zoom.
  fit(width, height) {
    const [across, up] = this.solid ? [1.05, 1.05] : this.extent;
    return Math.max(Math.min((width / 2 - 56) / Math.max(across, 0.3), (height / 2 - 26) / Math.max(up, 0.3)), 1);
  }

  // The directions to the right, upwards, and towards the viewer.
  axes() {
    const [yaw, pitch] = this.state.slice(4), { sin, cos } = Math;
    return [
      [cos(yaw), 0, -sin(yaw)],
      [-sin(yaw) * sin(pitch), cos(pitch), -cos(yaw) * sin(pitch)],
      [sin(yaw) * cos(pitch), sin(pitch), cos(yaw) * cos(pitch)],
    ];
  }

  // Triples of x, y and nearness, which runs from 0 to 1.
  project(xyz, width, height, out = new Float32Array(xyz.length)) {
    const scale = this.fit(width, height) * this.zoom, [tx, ty, tz] = this.state;
    const [[rx, , rz], [ux, uy, uz], [nx, ny, nz]] = this.axes();
    for (let i = 0; i < xyz.length; i += 3) {
      const x = xyz[i] - tx, y = xyz[i + 1] - ty, z = xyz[i + 2] - tz;
      out[i] = width / 2 + scale * (x * rx + z * rz);
      out[i + 1] = height / 2 - scale * (x * ux + y * uy + z * uz);
      out[i + 2] = clamp(0.5 + (xyz[i] * nx + xyz[i + 1] * ny + xyz[i + 2] * nz) / 2, 0, 1);
    }
    return out;
  }

  pan(dx, dy, width, height) {
    const scale = this.fit(width, height) * this.zoom, [right, up] = this.axes();
    for (let k = 0; k < 3; k++) this.state[k] = clamp(this.state[k] + (dy * up[k] - dx * right[k]) / scale, -3, 3);
  }

  turn(dx, dy) {
    this.state[4] -= dx / 160;
    this.state[5] = clamp(this.state[5] + dy / 160, -Math.PI / 2, Math.PI / 2);
  }

  // The spot at x, y stays where it is.
  zoomAt(factor, x, y, width, height) {
    this.pan(width / 2 - x, height / 2 - y, width, height);
    this.state[3] = clamp(this.state[3] + Math.log(factor), -1, 9);
    this.pan(x - width / 2, y - height / 2, width, height);
  }
}
