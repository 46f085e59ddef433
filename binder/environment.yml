# What Binder builds. pip runs in this folder, so the project is one level up.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - anywidget>=0.9.13,<0.12
  - beautifulsoup4>=4.12
  - chardet>=7.4
  - comm>=0.2,<0.3
  - contourpy>=1.3
  - ipykernel>=6.17,<8
  - ipywidgets>=7.7,<9
  - jupyter_server>=2.4,<3
  - jupyterlab>=4.4,<5
  - liac-arff>=2.5
  - matplotlib-base>=3.10,<3.12
  - mistune>=3
  - nbconvert>=7.16
  - nh3>=0.2.18
  - numpy>=2.0
  - pandas>=2.2
  - pygments>=2.15
  - python-calamine>=0.4
  - scikit-learn>=1.6
  - scipy>=1.13
  - threadpoolctl>=3.1
  - voila>=0.5.8,<0.6
  - pip
  - pip:
      - -e ..
