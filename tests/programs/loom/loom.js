function weave() {
  let cloth = 1;
  for (let pick = 1; pick < 1e6; pick++) {
    cloth = (cloth + 1234567) % pick; // the hot line
  }
  return cloth;
}

for (let row = 0; row < 40; row++) weave();
