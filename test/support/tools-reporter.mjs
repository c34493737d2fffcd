/** Starts the name of the test that stands in for a suite that could not run. */
export const LEFT_OUT = 'left out: ';

/** Ends a run with the suites that were left out, and why. */
export const leftOutReporter = {
  onTestRunEnd(modules) {
    const standIns = modules
      .flatMap((module) => [...module.children.allTests()])
      .filter((test) => test.name.startsWith(LEFT_OUT));
    if (standIns.length === 0) return;
    console.log('These suites were left out:');
    for (const test of standIns) console.log(`  ${test.module.relativeModuleId} > ${test.fullName}`);
  },
};
