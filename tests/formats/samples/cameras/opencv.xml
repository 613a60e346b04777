<?xml version="1.0"?>
<opencv_storage>
<!-- flags: +fix_k3 -->
<Camera_Matrix type_id="opencv-matrix">
  <rows>3</rows>
  <cols>3</cols>
  <dt>d</dt>
  <data>
    400. 5.0e-01 320. 0. 410. 240. 0. 0.
    1.</data></Camera_Matrix>
<Distortion_Coefficients type_id="opencv-matrix">
  <rows>1</rows>
  <cols>4</cols>
  <dt>d</dt>
  <data>
    -1.0e-01 2.0e-02 3.0e-03 4.0e-03</data></Distortion_Coefficients>
<xi>9.0e-01</xi>
<views><_>1 2</_><_>3 4</_></views>
</opencv_storage>
